"""Ten written tasks, scripted for Transom and for `egui_mcp`. See `docs/tasks.md`."""
