"""Somebody who has Transom's last commit, as a git URL or as packages, and not this checkout."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir

from notes import BUILD
from pages import ROOT, Block, blocks

PROGRAMS = ["transom-cli", "transom-inspector", "transom-notes"]


@dataclass(frozen=True)
class Stranger:
    home: Path
    # The README of what the stranger was given.
    readme: Path
    # Where Transom comes from: as Cargo's arguments for each program, and as a dependency's key.
    programs: list[list[str]]
    library: str

    def install(self) -> Path:
        """The folder with the programs."""
        for program in self.programs:
            cargo(self.home, "install", "--locked", "--debug", f"--root={self.home}", *program)
        return self.home / "bin"

    def adopt(self) -> Path:
        """The program that comes of the README's lines in a new project."""
        project, heading = self.home / "shop", "Add it to an app"
        cargo(self.home, "new", "--vcs=none", project.name)
        manifest = project / "Cargo.toml"
        lines, found = re.subn('git = ".*?"', self.library, self.block(heading, "toml").text)
        assert found == 1
        manifest.write_text(manifest.read_text().replace("[dependencies]\n", lines))
        (project / "src/main.rs").write_text(self.block(heading, "rust no_run").text)
        # The versions that were built already. Cargo adds what is missing.
        shutil.copy(ROOT / "Cargo.lock", project)
        cargo(project, "build")
        return project / "target/debug/shop"

    def block(self, heading: str, language: str) -> Block:
        place = f"README.md: {heading}: {language}"
        return next(it for it in blocks(self.readme) if str(it) == place)


def with_url(clone: Path, home: Path) -> Stranger:
    # In a shared build folder, `cargo install --git` takes any commit's crates for this one's.
    # It keeps them apart by their wrapper's path, so each commit gets one that does nothing.
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=clone, text=True).strip()
    wrapper = home / commit / "env"
    wrapper.parent.mkdir()
    wrapper.symlink_to("/usr/bin/env")

    url = clone.as_uri()
    programs = ["--git", url, *PROGRAMS, f'--config=build.rustc-workspace-wrapper="{wrapper}"']
    return Stranger(home, clone / "README.md", [programs], f'git = "{url}"')


def with_packages(clone: Path, home: Path) -> Stranger:
    """The unpacked archives stand in for a registry's."""
    workspace = json.loads(cargo(clone, "metadata", "--format-version=1", "--no-deps"))
    names = [it["name"] for it in workspace["packages"] if it["publish"] != []]
    # Installing builds them, so packaging need not.
    cargo(clone, "package", "--locked", "--no-verify", *(f"--package={it}" for it in names))

    version = workspace["packages"][0]["version"]
    folders = {name: home / f"{name}-{version}" for name in names}
    for folder in folders.values():
        # With the archives' fixed dates, Cargo would take an earlier run's build for this one.
        archive = clone / "target/package" / f"{folder.name}.crate"
        subprocess.run(["tar", "--extract", "--touch", "--file", archive], cwd=home, check=True)
        for file in ["LICENSE-APACHE", "LICENSE-MIT", "README.md"]:
            assert (folder / file).read_text() == (clone / file).read_text()

    (home / ".cargo").mkdir()
    patches = (f'patch.crates-io.{name}.path = "{folder}"\n' for name, folder in folders.items())
    (home / ".cargo/config.toml").write_text("".join(patches))
    programs = [[f"--path={folders[name]}"] for name in PROGRAMS]
    return Stranger(home, folders["transom"] / "README.md", programs, f'version = "{version}"')


@contextmanager
def cloned() -> Iterator[Path]:
    """A clone, in a folder that has room for more."""
    # Cargo keeps a build for each path, so a new name for each run would fill the disk.
    folder = Path(gettempdir(), f"transom-install-{os.getuid()}")
    folder.mkdir(0o700)
    try:
        subprocess.run(["git", "clone", "--quiet", ROOT, folder / "transom"], check=True)
        yield folder / "transom"
    finally:
        shutil.rmtree(folder)


def cargo(folder: Path, *arguments: str) -> str:
    """It shares the checkout's compiled dependencies, and leaves the checkout's programs alone."""
    environment = os.environ | {
        "CARGO_BUILD_BUILD_DIR": str(BUILD.parent),
        "CARGO_TARGET_DIR": str(folder / "target"),
        "CARGO_PROFILE_DEV_DEBUG": "false",
        "CARGO_INCREMENTAL": "0",
    }
    return subprocess.check_output(["cargo", *arguments], cwd=folder, env=environment, text=True)
