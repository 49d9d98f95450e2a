"""An app pays only for the features that it picks. `src/main.rs` is that app."""

import subprocess
import tomllib

import pytest

from pages import ROOT

MANIFEST = tomllib.loads((ROOT / "apps/runtime/Cargo.toml").read_text())
FEATURES = [it for it in MANIFEST["features"] if it != "default"]
OPTIONAL = {"transom-inspector", "jsonwebtoken", "rsa", "p256", "ed25519-dalek", "hmac", "clap"}
TOOLKIT = {"eframe", "egui_glow", "egui-wgpu", "glow", "wgpu", "winit"}


def tree(package: str, *options: str) -> dict[str, set[str]]:
    """The crates that a build takes on any system, with their features."""
    command = ["cargo", "tree", "--locked", "--package", package, "--target=all", *options]
    command += ["--edges=normal,build", "--prefix=none", "--format={p}|{f}|"]
    crates: dict[str, set[str]] = {}
    for line in subprocess.check_output(command, cwd=ROOT, text=True).splitlines():
        features = filter(None, line.split("|")[1].split(","))
        crates.setdefault(line.split()[0], set()).update(features)
    return crates


def shop(feature: str = "") -> dict[str, set[str]]:
    return tree("transom-shop", f"--features={feature}")


def test_the_default_features_bring_no_inspector_bus_gpu_or_jwt() -> None:
    assert shop("everything").keys() >= OPTIONAL
    assert not shop("agents").keys() & (OPTIONAL | {"zbus", "wgpu"})


def test_marks_alone_bring_none_of_the_agent_stack() -> None:
    assert shop("marks").keys() - shop().keys() <= {"transom-marks", "rustc-hash"}
    check("transom-shop", "marks")


def test_the_default_features_bring_no_window_system_or_renderer() -> None:
    assert not tree("transom").keys() & TOOLKIT


def test_the_largest_shop_has_every_feature() -> None:
    assert shop("everything")["transom"] >= set(FEATURES)


def test_only_a_renderers_own_feature_brings_it_and_none_brings_fonts() -> None:
    crates = tree("transom", "--features", ",".join(set(FEATURES) - {"glow"}))
    assert crates["eframe"] == set()
    assert "default_fonts" not in crates["egui"]
    assert not crates.keys() & {"egui_glow", "egui-wgpu", "wgpu", "zbus"}


def test_no_feature_changes_how_the_apps_json_or_logs_behave() -> None:
    crates = shop("everything")
    assert not crates["serde_json"] & {"arbitrary_precision", "preserve_order"}
    assert not [it for it in crates["log"] | crates["tracing"] if "max_level" in it]


@pytest.mark.parametrize("feature", ["", "default", *FEATURES])
def test_a_feature_compiles_alone(feature: str) -> None:
    # eframe itself does not compile until the app has picked a window system.
    check("transom", "eframe,eframe/x11" if feature == "eframe" else feature)


def check(package: str, feature: str) -> None:
    command = ["cargo", "clippy", "--locked", "--package", package, "--no-default-features"]
    subprocess.run([*command, f"--features={feature}", "--", "--deny=warnings"], check=True)
