"""The conformance form on Qt 5. It takes the GTK form's variables, but for LIVE."""

import os
from collections.abc import Callable
from typing import Any

from PyQt5 import QtCore, QtWidgets


def button(name: str, on_click: Callable[[], object], enabled: bool = True) -> Any:
    widget = QtWidgets.QPushButton(name, enabled=enabled)
    widget.clicked.connect(lambda: on_click())
    return widget


def column(parent: Any, *children: Any) -> Any:
    layout = QtWidgets.QVBoxLayout(parent)
    for child in children:
        layout.addWidget(child)
    return parent


def table(rows: int) -> Any:
    view = QtWidgets.QTableWidget(rows, 3)
    for row in range(rows):
        for index, text in enumerate([f"Item {row}", f"{row * 2}", "in stock"]):
            view.setItem(row, index, QtWidgets.QTableWidgetItem(text))
    return view


def ticks() -> Any:
    view, status = QtWidgets.QTableWidget(1, 1), QtWidgets.QLabel("Ready")
    cell = QtWidgets.QTableWidgetItem("On")
    cell.setCheckState(QtCore.Qt.Unchecked)
    view.setItem(0, 0, cell)
    view.itemChanged.connect(lambda _: status.setText("Ticked" if cell.checkState() else "Cleared"))
    return column(QtWidgets.QWidget(), view, status)


def captions() -> Any:
    secret, content = os.environ["SECRET"], QtWidgets.QWidget()
    layout = QtWidgets.QFormLayout(content)
    layout.addRow("City", QtWidgets.QLineEdit("Oslo"))
    layout.addRow("Kennwort", QtWidgets.QLineEdit(secret))
    layout.addRow(QtWidgets.QLineEdit(secret, placeholderText="Password"))
    layout.addRow(QtWidgets.QLabel("API key"), QtWidgets.QLineEdit(secret))
    layout.addRow(QtWidgets.QLabel("Access token"))
    layout.addRow(QtWidgets.QLineEdit(secret))
    return content


def form(window: Any) -> Any:
    status = QtWidgets.QLabel("Ready")
    clicks = iter(range(1, 1000))
    secret = os.environ.get("SECRET", "")

    def ask() -> None:
        dialog = QtWidgets.QDialog(window, windowTitle="Question", modal=True)
        column(dialog, button("Yes", lambda: (status.setText("Agreed"), dialog.accept()))).show()

    def more() -> None:
        second = QtWidgets.QDialog(window, windowTitle="Second")
        column(second, button("Wave", lambda: status.setText("Waved"))).show()

    window.menuBar().addMenu("File").addAction("Reset", lambda: status.setText("Was reset"))
    name = QtWidgets.QLineEdit()
    name.returnPressed.connect(lambda: status.setText(f"Hello, {name.text()}"))
    colour = QtWidgets.QComboBox()
    colour.addItems(["Red", "Green", "Blue"])
    colour.currentTextChanged.connect(lambda text: status.setText(f"Chose {text}"))
    rows = [button(f"Row {n}", lambda: status.setText("Picked a row")) for n in range(30)]
    add = button("Add", lambda: status.setText(f"Count: {next(clicks)}"))
    if "HOVER" in os.environ:
        add.enterEvent = lambda _: status.setText("Hovered")
    area = QtWidgets.QScrollArea()
    area.setWidget(column(QtWidgets.QWidget(), *rows))

    content = QtWidgets.QWidget()
    layout = QtWidgets.QFormLayout(content)
    layout.addRow("Name", name)
    echo = QtWidgets.QLineEdit.Normal if "SHOWN" in os.environ else QtWidgets.QLineEdit.Password
    for label in ["Password", "PIN"]:
        layout.addRow(label, QtWidgets.QLineEdit(secret, echoMode=echo))
    layout.addRow("Notes", QtWidgets.QPlainTextEdit())
    layout.addRow(QtWidgets.QCheckBox("Subscribe"))
    layout.addRow("Volume", QtWidgets.QSlider(QtCore.Qt.Horizontal, maximum=100))
    layout.addRow("Colour", colour)
    for widget in [
        add,
        button("Locked", lambda: status.setText("Unlocked"), enabled=False),
        button("Later", lambda: QtCore.QTimer.singleShot(1500, lambda: status.setText("Done"))),
        button("Ask", ask),
        button("More", more),
        status,
        area,
    ]:
        layout.addRow(widget)
    return content


application = QtWidgets.QApplication(["form"])
main = QtWidgets.QMainWindow(windowTitle="Form")
count = os.environ.get("ROWS")
if "TICKS" in os.environ:
    main.setCentralWidget(ticks())
elif "CAPTIONS" in os.environ:
    main.setCentralWidget(captions())
else:
    main.setCentralWidget(table(int(count)) if count else form(main))
main.resize(420, 700)
main.show()
application.exec()
