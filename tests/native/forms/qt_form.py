"""The conformance form on Qt 5. SECRET, SHOWN and ROWS are as for the GTK form."""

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
        button("Add", lambda: status.setText(f"Count: {next(clicks)}")),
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
main.setCentralWidget(table(int(count)) if count else form(main))
main.resize(420, 700)
main.show()
application.exec()
