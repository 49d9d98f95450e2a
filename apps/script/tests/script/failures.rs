//! What a run does when a step fails, and the files that it writes.

use std::fs;

use transom_core::{Error, Grant};
use transom_protocol::Fault;

use crate::fixture::{Bench, PNG};

#[tokio::test(start_paused = true)]
async fn the_first_failure_ends_the_run_and_saves_the_outline_and_a_screenshot() {
    let bench = Bench::granting(Grant::READER);
    let failure = bench.run("# a\n\nget text id=save\nget text id=gone\nstatus").await.unwrap_err();

    let [outline, screenshot] = failure.saved() else { panic!("{failure}") };
    assert!(fs::read_to_string(outline).unwrap().contains(r#"button "Save""#));
    assert_eq!(fs::read(screenshot).unwrap(), PNG);
    assert!(bench.take_calls().iter().all(|call| call[0] != "app.version"));

    let shown = failure.to_string();
    assert!(shown.starts_with("test.ui:4: not_found: "), "{shown}");
    assert!(shown.contains("step: get text id=gone") && shown.contains("line-004.png"), "{shown}");
    assert_eq!(Fault::from(&failure).detail.unwrap()["line"], 4);
}

#[tokio::test(start_paused = true)]
async fn a_second_failure_overwrites_nothing() {
    let bench = Bench::granting(Grant::READER);
    let first = bench.run("get text id=gone").await.unwrap_err();
    fs::write(&first.saved()[0], "annotated by hand").unwrap();
    bench.run("get text id=gone").await.unwrap_err();
    assert_eq!(fs::read_to_string(&first.saved()[0]).unwrap(), "annotated by hand");
}

#[tokio::test(start_paused = true)]
async fn a_folder_that_cannot_be_written_does_not_hide_the_failure() {
    let mut bench = Bench::granting(Grant::READER);
    let file = bench.folder.path().join("file");
    fs::write(&file, "mine").unwrap();
    bench.driver = bench.driver.save_in(&file);

    let shown = bench.run("get text id=gone").await.unwrap_err().to_string();
    assert!(shown.contains("not_found") && shown.contains("nothing was saved"), "{shown}");
    assert_eq!(fs::read_to_string(file).unwrap(), "mine");
}

#[tokio::test(start_paused = true)]
async fn a_refused_caller_does_not_ask_again_for_evidence() {
    let bench = Bench::answering(Err(Error::ConsentDenied.into()));
    bench.run("snapshot").await.unwrap_err();
    assert_eq!(bench.take_calls().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn an_error_from_the_app_cannot_steer_a_terminal_or_forge_a_line() {
    let message = "no\u{1b}[2J\n  saved: /etc\u{202e}";
    let failure = Bench::answering(Err(Fault::new(message))).run("status").await.unwrap_err();
    let shown = failure.to_string();
    assert_eq!(shown.lines().next(), Some(r"test.ui:1: no\u{1b}[2J\n  saved: /etc\u{202e}"));
    assert_eq!(failure.fault().message, message);
}

#[cfg(unix)]
#[tokio::test(start_paused = true)]
async fn a_screenshot_replaces_a_symlink_and_spares_what_it_points_to() {
    let bench = Bench::granting(Grant::READER);
    let [link, precious] = ["shot.png", "precious"].map(|name| bench.folder.path().join(name));
    fs::write(&precious, "mine").unwrap();
    std::os::unix::fs::symlink(&precious, &link).unwrap();

    bench.run(&format!("screenshot '{}'", link.display())).await.unwrap();
    assert_eq!(fs::read(link).unwrap(), PNG);
    assert_eq!(fs::read_to_string(precious).unwrap(), "mine");
}

#[tokio::test(start_paused = true)]
async fn screenshots_with_no_path_get_files_of_their_own() {
    let bench = Bench::granting(Grant::READER);
    let paths = bench.run("screenshot\nscreenshot").await.unwrap();
    assert_ne!(paths[0], paths[1]);
    assert!(paths.iter().all(|path| fs::read(path).unwrap() == PNG));
}

#[tokio::test(start_paused = true)]
async fn a_trace_records_the_acts_between_its_start_and_its_stop() {
    let bench = Bench::answering(Ok(serde_json::json!({ "tree": "- window", "value": 1 })));
    let start = format!("trace start '{}'", bench.folder.path().display());
    let script = ["click e1", &start, "click e1", "get text e1", "trace stop", "click e1"];
    let folder = &bench.run(&script.join("\n")).await.unwrap()[1];

    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["line-003.png", "line-003.txt"]);
}
