//! One node, in the core's terms.

use std::fmt::Write;

use egui::{
    WidgetRect,
    accesskit::{Action, Node, Role as Theirs, Toggled},
};
use transom_core::{NodeSpec, Role, Toggles, Traits};
use transom_marks::record::Note;

pub(super) struct Described<'a> {
    pub(super) node: &'a Node,
    pub(super) widget: Option<&'a WidgetRect>,
    /// What shows of its widget, or of the fullest row of wrapped text.
    pub(super) shown: Option<egui::Rect>,
    pub(super) said: Option<&'a Note>,
}

impl<'a> Described<'a> {
    /// The part of it that is not clipped, in its layer's coordinates.
    pub(super) fn rect(&self) -> egui::Rect {
        (self.said.and_then(|said| said.rect))
            .or(self.shown)
            .or_else(|| bounds(self.node))
            .unwrap_or(egui::Rect::NOTHING)
    }

    /// All but its place. `number` is room for a number's text.
    #[inline]
    pub(super) fn spec(&self, number: &'a mut String) -> NodeSpec<'a> {
        let Self { node, widget, said, .. } = *self;
        let (own_role, class) = role(node.role());
        let role = said.and_then(|said| said.role).map_or(own_role, |theirs| role(theirs).0);
        let id = said.and_then(|said| said.id.as_deref()).or(node.author_id());
        let mut spec = NodeSpec {
            role,
            class: Some(class),
            id,
            given_name: said.and_then(|said| said.name.as_deref()),
            command: said.and_then(|said| said.command.as_deref()),
            shares_key: said.is_some_and(|said| said.shares_key),
            row: said.is_some_and(|said| said.is_row),
            marks: said.map(|said| super::marks(said.restriction)).unwrap_or_default(),
            ..NodeSpec::default()
        };
        // Resize handles and scroll bars are many, and tell an agent nothing.
        if matches!(role, Role::Separator | Role::Scrollbar) && id.is_none() {
            return spec;
        }

        let is_label = own_role == Role::Label;
        let hint = || node.placeholder().or(node.description());
        spec.name = (node.label().or(node.value().filter(|_| is_label)))
            .or_else(|| hint().filter(|_| node.labelled_by().is_empty()))
            .filter(|name| !name.is_empty());
        spec.value = match node.numeric_value() {
            Some(value) => Some(as_text(value, number)),
            None => node.value().filter(|_| !is_label),
        };
        let (min, max) = (node.min_numeric_value(), node.max_numeric_value());
        spec.limits = min.or(max).map(|_| (min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX)));

        let is_on = node.toggled().filter(|&it| it != Toggled::Mixed).map(|it| it == Toggled::True);
        let is_ticked =
            matches!(role, Role::Checkbox | Role::Switch | Role::Radio | Role::MenuItem);
        spec.toggles = Toggles {
            checked: is_on.filter(|_| is_ticked),
            selected: node.is_selected().or(is_on.filter(|_| !is_ticked)),
            expanded: node.is_expanded(),
        };
        let is = |role| node.role() == role || said.is_some_and(|said| said.role == Some(role));
        spec.traits = Traits {
            disabled: node.is_disabled() || widget.is_some_and(|widget| !widget.enabled),
            focusable: node.supports_action(Action::Focus)
                && !matches!(role, Role::Window | Role::Label),
            read_only: node.is_read_only(),
            multiline: is(Theirs::MultilineTextInput),
            password: is(Theirs::PasswordInput),
        };
        spec
    }
}

#[expect(clippy::cast_possible_truncation, reason = "egui made them from `f32`")]
pub(super) fn bounds(node: &Node) -> Option<egui::Rect> {
    node.bounds().map(|it| {
        egui::Rect::from_x_y_ranges(it.x0 as f32..=it.x1 as f32, it.y0 as f32..=it.y1 as f32)
    })
}

/// Most sliders hold an `f32`, whose `f64` has digits that nobody entered.
#[expect(clippy::cast_possible_truncation, reason = "it is checked")]
fn as_text(value: f64, room: &mut String) -> &str {
    room.clear();
    let short = value as f32;
    let is_short = f64::from(short).total_cmp(&value).is_eq() && value.fract() != 0.0;
    // Writing to a `String` cannot fail.
    let _ = if is_short { write!(room, "{short}") } else { write!(room, "{value}") };
    room
}

/// Our role for one of AccessKit's, and AccessKit's word for it.
fn role(theirs: Theirs) -> (Role, &'static str) {
    macro_rules! roles {
        ($($ours:ident: $($theirs:ident)+,)*) => {
            match theirs {
                $($(Theirs::$theirs => (Role::$ours, stringify!($theirs)),)+)*
                _ => (Role::Generic, "Unknown"),
            }
        };
    }
    roles! {
        Alert: Alert,
        Button: Button DefaultButton DisclosureTriangle,
        Cell: Cell GridCell RowHeader,
        Checkbox: CheckBox,
        ColorWell: ColorWell,
        ColumnHeader: ColumnHeader,
        Combobox: ComboBox EditableComboBox,
        Dialog: Dialog AlertDialog,
        Generic: GenericContainer ScrollView Canvas,
        Group: Group Form Region Section TabPanel RowGroup,
        Image: Image,
        Label: Label Heading Paragraph Caption,
        Link: Link,
        List: List ListBox MenuListPopup,
        ListItem: ListItem ListBoxOption MenuListOption,
        Menu: Menu,
        MenuBar: MenuBar,
        MenuItem: MenuItem MenuItemCheckBox MenuItemRadio,
        Panel: Pane,
        ProgressBar: ProgressIndicator Meter,
        Radio: RadioButton,
        RadioGroup: RadioGroup,
        Row: Row,
        Scrollbar: ScrollBar,
        Searchbox: SearchInput,
        Separator: Splitter,
        Slider: Slider,
        SpinButton: SpinButton,
        Status: Status Log Timer,
        Switch: Switch,
        Tab: Tab,
        TabList: TabList,
        Table: Table Grid ListGrid TreeGrid,
        Textbox: TextInput MultilineTextInput PasswordInput EmailInput NumberInput UrlInput
            PhoneNumberInput DateInput DateTimeInput MonthInput TimeInput WeekInput,
        Toolbar: Toolbar,
        Tooltip: Tooltip,
        Tree: Tree,
        TreeItem: TreeItem,
        Window: Window,
    }
}
