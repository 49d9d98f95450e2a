//! `transom exposure`.

use transom::Grant;

use crate::fixture::User;

#[test]
fn a_check_passes_while_content_changes_and_fails_on_what_the_file_does_not_list() {
    let user = User::with_notes(Grant::PROTECTED_OPERATOR);
    let listing = user.ok("exposure --grant operator");
    user.write("agreed", &listing);
    user.ok("click id=notes.add");
    user.ok("fill id=notes.title Other --submit");
    assert_eq!(user.ok("exposure --grant read,act"), listing);
    assert_eq!(user.ok("exposure --grant operator --check agreed"), "nothing new is exposed");

    user.write("agreed", listing.replace("run command notes.delete\n", ""));
    user.run("exposure --grant operator --check agreed").fails(1, "\n+ run command notes.delete\n");
    user.run("exposure --grant reader --check agreed").fails(2, "that file is about read,act");
    user.run("exposure --grant reader --check absent").fails(2, "absent: ");
}
