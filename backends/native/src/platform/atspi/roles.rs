//! AT-SPI's roles and states, in the core's words.

use atspi_common::{Role as Class, State, StateSet};
use transom_core::{Role, Toggles, Traits};

use crate::node::{Node, handle_of};

/// As much of an object as follows from its role and its states.
pub(super) fn node(path: &str, class: Class, states: StateSet) -> Node {
    Node {
        handle: handle_of(path),
        role: role(class),
        class: class.name(),
        toggles: toggles(class, states),
        traits: traits(class, states),
        focused: states.contains(State::Focused),
        ..Node::default()
    }
}

fn role(class: Class) -> Role {
    match class {
        Class::Button | Class::ToggleButton | Class::PushButtonMenu => Role::Button,
        Class::CheckBox => Role::Checkbox,
        Class::RadioButton => Role::Radio,
        Class::Text | Class::Entry | Class::PasswordText | Class::Editbar | Class::Terminal => {
            Role::Textbox
        }
        Class::Slider | Class::Dial => Role::Slider,
        Class::SpinButton => Role::SpinButton,
        Class::ComboBox => Role::Combobox,
        Class::Link => Role::Link,
        Class::Label | Class::Static | Class::Heading | Class::Caption => Role::Label,
        Class::Image | Class::Icon | Class::Animation => Role::Image,
        Class::Frame | Class::Window | Class::InternalFrame => Role::Window,
        Class::Dialog | Class::FileChooser | Class::ColorChooser | Class::FontChooser => {
            Role::Dialog
        }
        Class::ScrollBar => Role::Scrollbar,
        Class::Separator => Role::Separator,
        Class::ProgressBar | Class::LevelBar => Role::ProgressBar,
        Class::Menu | Class::PopupMenu => Role::Menu,
        Class::MenuBar => Role::MenuBar,
        Class::MenuItem | Class::CheckMenuItem | Class::RadioMenuItem => Role::MenuItem,
        Class::PageTab => Role::Tab,
        Class::PageTabList => Role::TabList,
        Class::List | Class::ListBox => Role::List,
        Class::ListItem => Role::ListItem,
        Class::Tree => Role::Tree,
        Class::TreeItem => Role::TreeItem,
        Class::Table | Class::TreeTable => Role::Table,
        Class::TableRow => Role::Row,
        Class::TableCell | Class::RowHeader | Class::TableRowHeader => Role::Cell,
        Class::ColumnHeader | Class::TableColumnHeader => Role::ColumnHeader,
        Class::ToolBar => Role::Toolbar,
        Class::StatusBar => Role::Status,
        Class::Alert | Class::Notification | Class::InfoBar => Role::Alert,
        Class::ToolTip => Role::Tooltip,
        Class::Panel | Class::Grouping | Class::ScrollPane | Class::Viewport | Class::SplitPane => {
            Role::Group
        }
        _ => Role::Generic,
    }
}

fn toggles(class: Class, states: StateSet) -> Toggles {
    let has = |state: State| states.contains(state);
    let is_on = has(State::Checked) || (has(State::Pressed) && class != Class::CheckBox);
    let toggles = matches!(
        class,
        Class::CheckBox
            | Class::RadioButton
            | Class::ToggleButton
            | Class::CheckMenuItem
            | Class::RadioMenuItem
    );
    let is_picked =
        matches!(role(class), Role::Tab | Role::ListItem | Role::TreeItem | Role::Row | Role::Cell);
    Toggles {
        checked: ((toggles || has(State::Checked)) && !has(State::Indeterminate)).then_some(is_on),
        selected: is_picked.then_some(has(State::Selected)),
        expanded: has(State::Expandable).then_some(has(State::Expanded)),
    }
}

fn traits(class: Class, states: StateSet) -> Traits {
    let (role, has) = (role(class), |state: State| states.contains(state));
    let is_field = role.is_text_field();
    Traits {
        disabled: !has(State::Sensitive) && !has(State::Enabled),
        // A scrolled view takes the keyboard too, but is nothing to list.
        focusable: has(State::Focusable) && role != Role::Group,
        read_only: is_field && (!has(State::Editable) || has(State::ReadOnly)),
        multiline: is_field && (has(State::MultiLine) || class == Class::Terminal),
        password: class == Class::PasswordText,
    }
}
