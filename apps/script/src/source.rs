//! From a file as people save it to its lines.

use std::{fs::File, io::Read, path::Path};

use crate::Failure;

const MAX_BYTES: usize = 4 << 20;

/// Opens a file, and gives the name that failures call it by.
pub(crate) fn open(path: &Path) -> Result<(String, File), Failure> {
    let name = path.to_string_lossy().into_owned();
    let file = File::open(path).map_err(|cause| Failure::unreadable(&name, cause))?;
    Ok((name, file))
}

/// Reads `source` to its end. Failures call it `name`.
pub(crate) fn read_text(name: &str, source: impl Read) -> Result<String, Failure> {
    let unreadable = |cause: &str| Failure::unreadable(name, cause);
    let mut bytes = Vec::new();
    let read = source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Failure::unreadable(name, cause))?;
    if bytes.len() > MAX_BYTES {
        return Err(unreadable(&format!("it can be at most {MAX_BYTES} bytes; split it")));
    }
    // UTF-16 with no byte order mark can be valid UTF-8.
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| {
        unreadable("it has NUL bytes, or is UTF-16 or another encoding; save it as UTF-8")
    })
}

/// Each line, trimmed, after its number.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    // Files that were joined have a mark at the start of each.
    (1..).zip(lines.map(|line| line.trim_start_matches('\u{feff}').trim()))
}
