"""The conformance form on GTK: `gtk_form.py 3`, or `gtk_form.py 4`.

SECRET is what its two hidden fields hold. With ROWS it shows a table of that many rows instead.
With SHOWN they start in clear. With TICKS it shows a table of one toggle cell.
With CAPTIONS it shows SECRET in entries that only a placeholder or a nearby label names.
With TRANSIENT the window that More opens belongs to the first.
With HOVER it says when the pointer is over Add.
With LIVE it shows widgets that change in one more way for each line on standard input.
"""

import importlib
import os
import sys
from collections.abc import Callable
from typing import Any

import gi

IS_4 = sys.argv[1] == "4"
gi.require_version("Gtk", f"{sys.argv[1]}.0")
GLib: Any = importlib.import_module("gi.repository.GLib")
GLib.set_prgname("form")
Gio: Any = importlib.import_module("gi.repository.Gio")
Gtk: Any = importlib.import_module("gi.repository.Gtk")


def put(parent: Any, child: Any) -> Any:
    if not IS_4:
        parent.add(child)
    elif isinstance(parent, Gtk.Box):
        parent.append(child)
    else:
        parent.set_child(child)
    return parent


def column(*children: Any) -> Any:
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6)
    for child in children:
        put(box, child)
    return box


def labelled(name: str, widget: Any) -> Any:
    widget.set_hexpand(True)
    return put(put(Gtk.Box(spacing=12), Gtk.Label(label=name, mnemonic_widget=widget)), widget)


def button(name: str, on_click: Callable[[], object], sensitive: bool = True) -> Any:
    widget = Gtk.Button(label=name, sensitive=sensitive)
    widget.connect("clicked", lambda _: on_click())
    return widget


def choice(on_change: Callable[[str], object]) -> Any:
    options = ["Red", "Green", "Blue"]
    if IS_4:
        widget = Gtk.DropDown.new_from_strings(options)
        widget.connect("notify::selected", lambda *_: on_change(options[widget.get_selected()]))
    else:
        widget = Gtk.ComboBoxText()
        for option in options:
            widget.append_text(option)
        widget.set_active(0)
        widget.connect("changed", lambda _: on_change(widget.get_active_text()))
    return widget


def scrolled(child: Any) -> Any:
    return put(Gtk.ScrolledWindow(height_request=90, vexpand=True), child)


def show(window: Any, content: Any) -> None:
    put(window, content)
    if not IS_4:
        window.show_all()
    window.present()


def table(rows: int) -> Any:
    store = Gtk.ListStore(str, str, str)
    for row in range(rows):
        store.append([f"Item {row}", f"{row * 2}", "in stock"])
    view = Gtk.TreeView(model=store)
    for index, title in enumerate(["Item", "Price", "State"]):
        view.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))
    return scrolled(view)


def ticks() -> Any:
    store, cell, status = Gtk.ListStore(bool), Gtk.CellRendererToggle(), Gtk.Label(label="Ready")
    store.append([False])

    def toggle(_: object, row: str) -> None:
        store[row][0] = not store[row][0]
        status.set_text("Ticked" if store[row][0] else "Cleared")

    cell.connect("toggled", toggle)
    view = Gtk.TreeView(model=store)
    view.append_column(Gtk.TreeViewColumn("On", cell, active=0))
    return column(view, status)


def captions() -> Any:
    secret = os.environ["SECRET"]
    beside = put(put(Gtk.Box(), Gtk.Label(label="API key")), Gtk.Entry(text=secret))
    return column(
        labelled("City", Gtk.Entry(text="Oslo")),
        labelled("Kennwort", Gtk.Entry(text=secret)),
        Gtk.Entry(text=secret, placeholder_text="Password"),
        beside,
        Gtk.Label(label="Access token"),
        Gtk.Entry(text=secret),
    )


def live(window: Any) -> Any:
    status, word, caption = (Gtk.Label(label=it) for it in ("Step 0", "Short", "Sound"))
    notes, tick, bar = Gtk.TextView(), Gtk.CheckButton(label="Tick"), Gtk.ProgressBar()
    pushed, switch = button("Pushed", lambda: None), Gtk.Switch()
    caption.set_mnemonic_widget(switch)
    rows = scrolled(column(*(button(f"Row {n}", lambda: None) for n in range(30))))
    content = column(
        status,
        # In GTK 4 its place turns with it, so no two readings agree.
        Gtk.Spinner() if IS_4 else Gtk.Spinner(active=True),
        put(put(Gtk.Box(), word), pushed),
        put(put(Gtk.Box(homogeneous=True), caption), switch),
        tick,
        bar,
        scrolled(notes),
        rows,
    )
    steps = [
        lambda: status.set_text("Step 1"),
        lambda: tick.set_active(True),
        lambda: bar.set_fraction(0.5),
        lambda: notes.get_buffer().set_text("one line"),
        lambda: notes.get_buffer().set_text("many lines\n" * 50),
        lambda: caption.set_text("Noise"),
        lambda: word.set_text("Long enough to push the button aside"),
        lambda: pushed.set_label("Renamed"),
        lambda: rows.get_vadjustment().set_value(200),
        lambda: tick.set_sensitive(False),
        lambda: tick.set_visible(False),
        lambda: tick.set_visible(True),
        lambda: content.remove(bar),
        lambda: window.set_title("Retitled"),
    ]

    def step(*_: object) -> bool:
        os.read(0, 1)
        steps.pop(0)()
        GLib.timeout_add(400, lambda: print(len(steps), flush=True))
        return bool(steps)

    GLib.io_add_watch(0, GLib.PRIORITY_DEFAULT, GLib.IO_IN, step)
    return content


def form(window: Any) -> Any:
    status = Gtk.Label(label="Ready")
    clicks = iter(range(1, 1000))
    secret = os.environ.get("SECRET", "")

    def ask() -> None:
        dialog = Gtk.Window(title="Question", modal=True, transient_for=window)
        show(dialog, button("Yes", lambda: (status.set_text("Agreed"), dialog.destroy())))

    def more() -> None:
        second = Gtk.Window(title="Second")
        if "TRANSIENT" in os.environ:
            second.set_transient_for(window)
            second.set_default_size(200, 200)
        show(second, button("Wave", lambda: status.set_text("Waved")))

    reset = Gio.SimpleAction(name="reset")
    reset.connect("activate", lambda *_: status.set_text("Was reset"))
    window.add_action(reset)

    name = Gtk.Entry()
    name.connect("activate", lambda _: status.set_text(f"Hello, {name.get_text()}"))
    is_shown = "SHOWN" in os.environ
    password, pin = (Gtk.Entry(visibility=is_shown, text=secret) for _ in range(2))
    if IS_4 and not is_shown:
        password = Gtk.PasswordEntry(text=secret)
    add = button("Add", lambda: status.set_text(f"Count: {next(clicks)}"))

    def notice_the_pointer(*_: object) -> None:
        if add.get_state_flags() & Gtk.StateFlags.PRELIGHT:
            status.set_text("Hovered")

    if "HOVER" in os.environ:
        add.connect("state-flags-changed", notice_the_pointer)
    volume = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
    rows = [button(f"Row {n}", lambda: status.set_text("Picked a row")) for n in range(30)]
    return column(
        labelled("Name", name),
        labelled("Password", password),
        labelled("PIN", pin),
        labelled("Notes", Gtk.TextView(height_request=50)),
        Gtk.CheckButton(label="Subscribe"),
        labelled("Volume", volume),
        labelled("Colour", choice(lambda colour: status.set_text(f"Chose {colour}"))),
        add,
        button("Locked", lambda: status.set_text("Unlocked"), sensitive=False),
        button("Later", lambda: GLib.timeout_add(1500, lambda: status.set_text("Done"))),
        button("Ask", ask),
        button("More", more),
        status,
        scrolled(column(*rows)),
    )


def start(app: Any) -> None:
    menu, file = Gio.Menu(), Gio.Menu()
    file.append("Reset", "win.reset")
    menu.append_submenu("File", file)
    app.set_menubar(menu)
    window = Gtk.ApplicationWindow(application=app, title="Form", show_menubar=True)
    window.set_default_size(420, 700)
    rows = os.environ.get("ROWS")
    if "TICKS" in os.environ:
        show(window, ticks())
    elif "CAPTIONS" in os.environ:
        show(window, captions())
    elif "LIVE" in os.environ:
        show(window, live(window))
    else:
        show(window, table(int(rows)) if rows else form(window))


application = Gtk.Application(flags=Gio.ApplicationFlags.NON_UNIQUE)
application.connect("activate", start)
application.run([])
