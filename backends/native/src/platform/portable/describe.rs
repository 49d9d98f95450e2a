//! `xa11y`'s elements, in the core's words.

use transom_core::{Handle, Role, Toggles, Traits};
use xa11y::{ElementData, Role as Class, Toggled};

use crate::node::{Node, Plane, rect_of};

/// Gives `None` for what is hidden.
pub(super) fn node(element: &ElementData, handle: Handle, depth: usize) -> Option<Node> {
    let ElementData { role: class, states, name, value, numeric_value, raw, .. } = element;
    let size = |length: u32| length.try_into().unwrap_or(0);
    let rect = element.bounds.map(|it| rect_of(it.x, it.y, size(it.width), size(it.height)));
    let rect = rect.unwrap_or_default();
    let is_closed_menu = matches!(class, Class::Menu | Class::MenuItem) && !rect.has_area();
    if !states.visible || is_closed_menu || *class == Class::Tooltip {
        return None;
    }
    let says = |key: &str, word: &str| raw.get(key).is_some_and(|own| own == word);
    let password = ["ax_role", "ax_subrole"].iter().any(|key| says(key, "AXSecureTextField"))
        || says("atspi_role", "password text");
    let plane = match class {
        _ if depth == 0 && states.modal => Plane::Modal,
        Class::Menu | Class::Window if name.is_none() => Plane::Floating,
        _ => Plane::Same,
    };
    let role = match class {
        _ if plane == Plane::Modal => Role::Dialog,
        Class::Menu if plane == Plane::Same => Role::MenuItem,
        _ => role(*class),
    };
    let opens_menu = *class == Class::Menu && role == Role::MenuItem;

    // `value` has lost its marks of direction, and typing writes a field's text back.
    let exact =
        ["AXValue", "atspi_value", "uia_value"].iter().find_map(|&it| raw.get(it)?.as_str());
    let text = exact.or(value.as_deref()).map(str::to_owned);
    let text = text.or_else(|| role.is_text_field().then(String::new));
    Some(Node {
        handle,
        role,
        class: class.to_snake_case(),
        name: name.clone().or_else(|| text.clone().filter(|_| role == Role::Label)),
        value: (numeric_value.map(|number| number.to_string()).or(text))
            .filter(|_| !password && role != Role::Label),
        limits: element.min_value.zip(element.max_value),
        toggles: Toggles {
            checked: states.checked.filter(|&it| it != Toggled::Mixed).map(|it| it == Toggled::On),
            selected: matches!(role, Role::Tab | Role::ListItem | Role::TreeItem | Role::Row)
                .then_some(states.selected),
            expanded: states.expanded.or(opens_menu.then_some(false)),
        },
        traits: Traits {
            disabled: !states.enabled,
            focusable: states.focusable && role.is_control(),
            read_only: role.is_text_field() && !states.editable,
            multiline: *class == Class::TextArea,
            password,
        },
        // The library does not report passwords on every system.
        may_be_secret: *class == Class::TextField,
        focused: states.focused,
        rect,
        plane,
        ..Node::default()
    })
}

/// Whether a child only repeats the name of its parent.
pub(super) fn is_echo(child: &Node, name: Option<&str>) -> bool {
    child.role == Role::Label && child.name.as_deref() == name
}

fn role(class: Class) -> Role {
    match class {
        Class::Window => Role::Window,
        Class::Dialog => Role::Dialog,
        Class::Button => Role::Button,
        Class::CheckBox => Role::Checkbox,
        Class::Switch => Role::Switch,
        Class::RadioButton => Role::Radio,
        Class::TextField | Class::TextArea => Role::Textbox,
        Class::StaticText | Class::Heading => Role::Label,
        Class::ComboBox => Role::Combobox,
        Class::Slider => Role::Slider,
        Class::SpinButton => Role::SpinButton,
        Class::ProgressBar => Role::ProgressBar,
        Class::ScrollBar => Role::Scrollbar,
        Class::List => Role::List,
        Class::ListItem => Role::ListItem,
        Class::TreeItem => Role::TreeItem,
        Class::Menu => Role::Menu,
        Class::MenuBar => Role::MenuBar,
        Class::MenuItem => Role::MenuItem,
        Class::Tab => Role::Tab,
        Class::TabGroup => Role::TabList,
        Class::Table => Role::Table,
        Class::TableRow => Role::Row,
        Class::TableCell => Role::Cell,
        Class::Toolbar => Role::Toolbar,
        Class::Image => Role::Image,
        Class::Link => Role::Link,
        Class::Alert => Role::Alert,
        Class::Status => Role::Status,
        Class::Separator => Role::Separator,
        Class::Group | Class::SplitGroup | Class::Navigation => Role::Group,
        _ => Role::Generic,
    }
}
