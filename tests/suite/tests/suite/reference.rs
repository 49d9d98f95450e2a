//! The table in `docs/protocol.md` is the method table. Set `UPDATE_DOCS` to rewrite it.

use std::{fs, path::Path};

use transom::Grant;
use transom_protocol::{METHODS, Method};

const HEAD: &str = "| Method | MCP tool | Needs | Params | Purpose |\n|---|---|---|---|---|\n";

fn row(method: &Method) -> String {
    let code = |text: &str| if text.is_empty() { String::new() } else { format!("`{text}`") };
    let needs =
        if method.requires == Grant::NOTHING { String::new() } else { method.requires.to_string() };
    let params = method.params_text().unwrap_or_default();
    let cells = [method.name, method.tool.unwrap_or_default(), &needs, &params].map(code);
    format!("| {} | {} |\n", cells.join(" | "), method.help)
}

#[test]
fn the_reference_page_lists_every_method_as_it_is_declared() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/protocol.md");
    let page = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (before, rest) = page.split_once(HEAD).unwrap();
    let after: String =
        rest.split_inclusive('\n').skip_while(|line| line.starts_with('|')).collect();
    let expected = format!("{before}{HEAD}{}{after}", METHODS.iter().map(row).collect::<String>());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, expected).unwrap();
    }
    assert!(page == expected, "docs/protocol.md is out of date; run this test with UPDATE_DOCS=1");
}
