//! The app's windows on an X11 display, for what AT-SPI cannot do.

mod capture;
mod devices;
mod failed;
mod input;
mod manager;
mod placing;

use transom_core::{Error, Rect};
use x11rb::{
    connection::Connection,
    protocol::{
        res::{ClientIdMask, ClientIdSpec, ConnectionExt as _},
        xproto::{AtomEnum, ConnectionExt, MapState, Window, WindowClass},
    },
    rust_connection::RustConnection,
};

use self::failed::Failed;
use crate::node::{Node, Plane, rect_of};

/// How far an edge of a window can be from where its toolkit says: a title bar, or a shadow.
const FRAME: f32 = 80.0;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        WM_DELETE_WINDOW,
        WM_PROTOCOLS,
        _GTK_FRAME_EXTENTS,
        _NET_CLIENT_LIST,
        _NET_WM_NAME,
        _NET_WM_STATE,
        _NET_WM_STATE_MODAL,
        _NET_WM_USER_TIME,
        _NET_WM_USER_TIME_WINDOW,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DROPDOWN_MENU,
        _NET_WM_WINDOW_TYPE_POPUP_MENU,
    }
}

pub(crate) struct Display {
    x: RustConnection,
    root: Window,
    atoms: Atoms,
    pid: u32,
    route: Route,
}

/// How input gets to the app.
#[derive(Clone, Copy)]
pub(crate) enum Route {
    /// As events sent to its window. No other window, shortcut of the desktop's or lock screen can
    /// get them, and the person's pointer stays where it is.
    Addressed,
    /// Through the real keyboard and pointer.
    Devices,
}

/// A showing child of the root window.
struct Sheet {
    /// With the window manager's frame.
    outline: Rect,
    /// The window in it, if that is the app's.
    own: Option<Own>,
}

#[derive(Clone)]
struct Own {
    window: Window,
    rect: Rect,
    title: String,
    /// No window manager has a say in it.
    is_popup: bool,
}

impl Display {
    /// The display of this session, if the process is one of its clients.
    pub(crate) fn showing(pid: u32, route: Route) -> Option<Self> {
        let (x, screen) = x11rb::connect(None).ok()?;
        let root = x.setup().roots.get(screen)?.root;
        let atoms = Atoms::new(&x).ok()?.reply().ok()?;
        let display = Self { x, root, atoms, pid, route };
        (!display.clients().ok()?.is_empty()).then_some(display)
    }

    /// Runs `work` while the server serves no other client.
    fn alone<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.x.grab_server().map_err(Failed::from)?;
        let result = work();
        self.x.ungrab_server().and_then(|_| self.x.flush()).map_err(Failed::from)?;
        result
    }

    /// From the bottom.
    fn sheets(&self) -> Result<Vec<Sheet>, Failed> {
        let clients = self.clients()?;
        let is_own = |&window: &Window| self.is_among(&clients, window);
        let managed = self.managed(&clients)?.into_iter();
        let framed: Vec<_> =
            managed.filter_map(|window| Some((self.frame_of(window).ok()?, window))).collect();

        let ask = |window| {
            Ok((window, self.x.get_window_attributes(window)?, self.x.get_geometry(window)?))
        };
        let children = self.x.query_tree(self.root)?.reply()?.children;
        let asked = children.into_iter().map(ask).collect::<Result<Vec<_>, Failed>>()?;
        let sheets = asked.into_iter().filter_map(|(window, attributes, geometry)| {
            let (attributes, at) = (attributes.reply().ok()?, geometry.reply().ok()?);
            if attributes.map_state != MapState::VIEWABLE
                || attributes.class == WindowClass::INPUT_ONLY
            {
                return None;
            }
            let [width, height] =
                [at.width, at.height].map(|it| i32::from(it) + 2 * i32::from(at.border_width));
            let inside = framed.iter().find(|&&(frame, _)| frame == window).map(|&(_, own)| own);
            let own = inside.or(Some(window).filter(is_own));
            let own = own.and_then(|own| {
                self.describe(own, attributes.override_redirect && inside.is_none()).ok()
            });
            Some(Sheet { outline: rect_of(at.x.into(), at.y.into(), width, height), own })
        });
        Ok(sheets.collect())
    }

    /// The app's windows that the window manager knows, minimised or not.
    fn managed(&self, clients: &[u32]) -> Result<Vec<Window>, Failed> {
        let mut windows = self.numbers(self.root, self.atoms._NET_CLIENT_LIST)?;
        windows.retain(|&window| self.is_among(clients, window));
        Ok(windows)
    }

    fn is_among(&self, clients: &[u32], window: Window) -> bool {
        clients.contains(&(window & !self.x.setup().resource_id_mask))
    }

    /// The bases of the ids that the app's connections give out. The server vouches for the process.
    fn clients(&self) -> Result<Vec<u32>, Failed> {
        let all = [ClientIdSpec { client: 0, mask: ClientIdMask::LOCAL_CLIENT_PID }];
        let ids = self.x.res_query_client_ids(&all)?.reply()?.ids.into_iter();
        Ok(ids.filter(|id| id.value == [self.pid]).map(|id| id.spec.client).collect())
    }

    fn frame_of(&self, window: Window) -> Result<Window, Failed> {
        let parent = self.x.query_tree(window)?.reply()?.parent;
        if parent == self.root { Ok(window) } else { self.frame_of(parent) }
    }

    fn describe(&self, window: Window, is_popup: bool) -> Result<Own, Failed> {
        let size = self.x.get_geometry(window)?;
        let at = self.x.translate_coordinates(window, self.root, 0, 0)?;
        let title =
            self.x.get_property(false, window, self.atoms._NET_WM_NAME, AtomEnum::ANY, 0, 1024)?;
        let (size, at) = (size.reply()?, at.reply()?);
        let rect = rect_of(at.dst_x.into(), at.dst_y.into(), size.width.into(), size.height.into());
        let title = String::from_utf8_lossy(&title.reply()?.value).trim().to_owned();
        Ok(Own { window, rect, title, is_popup })
    }

    fn numbers(&self, window: Window, property: u32) -> Result<Vec<u32>, Failed> {
        let reply =
            self.x.get_property(false, window, property, AtomEnum::ANY, 0, 4096)?.reply()?;
        Ok(reply.value32().into_iter().flatten().collect())
    }
}

/// The window that shows a layer. There is none if the toolkit's pixels are not the screen's, as
/// masks and clicks would then miss.
fn window_of<'s>(sheets: &'s [Sheet], root: &Node) -> Result<&'s Own, Error> {
    let Rect { min, max } = root.rect;
    let is_popup = matches!(root.plane, Plane::Menu | Plane::Floating);
    let fits = |own: &Own| {
        let gaps = [
            own.rect.min.x - min.x,
            own.rect.min.y - min.y,
            own.rect.max.x - max.x,
            own.rect.max.y - max.y,
        ];
        own.is_popup == is_popup
            && gaps.iter().all(|gap| gap.abs() <= FRAME)
            && own.rect.contains(root.rect.center())
    };
    only(sheets, root.name.as_deref(), fits).ok_or_else(|| {
        Error::not_actionable(
            "the app's window cannot be found on the screen: it is minimised, scaled, or just like \
             another; ask the user to show it",
        )
    })
}

/// The one window that fits, or else the one of those with this title.
fn only<'s>(
    sheets: &'s [Sheet],
    title: Option<&str>,
    fits: impl Fn(&Own) -> bool,
) -> Option<&'s Own> {
    let mut fitting: Vec<_> =
        sheets.iter().filter_map(|sheet| sheet.own.as_ref()).filter(|own| fits(own)).collect();
    if fitting.len() > 1 {
        fitting.retain(|own| Some(own.title.as_str()) == title);
    }
    fitting.pop().filter(|_| fitting.is_empty())
}

#[expect(clippy::cast_possible_truncation, reason = "it saturates")]
fn coordinate(length: f32) -> i16 {
    length.round() as i16
}
