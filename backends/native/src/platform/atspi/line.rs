//! A D-Bus connection with many calls in flight, each with a deadline.

use std::{num::NonZeroU32, sync::Arc};

use futures_util::StreamExt;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Serialize, de::DeserializeOwned};
use tokio::{
    sync::{Semaphore, oneshot, watch},
    task::JoinSet,
    time::timeout,
};
use transom_core::Error;
use zbus::{
    Connection, Message, MessageStream,
    connection::Builder,
    message::Type as Kind,
    zvariant::{DynamicType, Type},
};

use super::news::{Changes, News};
use crate::error::{DEADLINE, GONE, silent};

/// The bus lets a connection wait for 128 replies by default.
const MAX_IN_FLIGHT: usize = 96;

pub(super) const DAEMON: &str = "org.freedesktop.DBus";

/// Calls to one peer. Clones share the connection.
#[derive(Clone)]
pub(super) struct Line {
    wire: Arc<Wire>,
    /// Nobody, until it is [told](Self::to).
    peer: Option<String>,
}

struct Wire {
    connection: Connection,
    pending: Pending,
    room: Semaphore,
    news: watch::Sender<News>,
    _listener: JoinSet<()>,
}

/// It is `None` once the connection has ended.
type Pending = Arc<Mutex<Option<FxHashMap<NonZeroU32, oneshot::Sender<Message>>>>>;

impl Line {
    pub(super) async fn open(builder: zbus::Result<Builder<'_>>) -> Result<Self, String> {
        let connecting = async { builder?.max_queued(MAX_IN_FLIGHT * 4).build().await };
        let connection = timeout(DEADLINE, connecting).await.map_err(|_| "it does not answer")?;
        let connection = connection.map_err(|error| error.to_string())?;
        let pending = Arc::new(Mutex::new(Some(FxHashMap::default())));
        let news = watch::Sender::new(News::default());
        let mut listener = JoinSet::new();
        listener.spawn(listen(MessageStream::from(&connection), pending.clone(), news.clone()));
        let room = Semaphore::new(MAX_IN_FLIGHT);
        let wire = Wire { connection, pending, room, news, _listener: listener };
        Ok(Self { wire: Arc::new(wire), peer: None })
    }

    pub(super) fn to(&self, peer: &str) -> Self {
        Self { wire: self.wire.clone(), peer: Some(peer.to_owned()) }
    }

    /// Whether `name` is that of a process other than the app.
    pub(super) fn is_stranger(&self, name: &str) -> bool {
        let app = self.peer.as_deref().filter(|peer| peer.starts_with(':'));
        name.starts_with(':') && app.is_some_and(|app| app != name)
    }

    pub(super) fn news(&self) -> watch::Receiver<News> {
        self.wire.news.subscribe()
    }

    /// What has been signalled since this was last called.
    pub(super) fn take_changes(&self) -> Changes {
        let mut taken = Changes::default();
        self.wire.news.send_modify(|news| taken = std::mem::take(&mut news.changes));
        taken
    }

    /// Gives `None` if the peer refuses: objects vanish, and toolkits leave methods out.
    pub(super) async fn call<T: DeserializeOwned + Type>(
        &self,
        (path, interface, method): (&str, &str, &str),
        arguments: &(impl Serialize + DynamicType),
    ) -> Result<Option<T>, Error> {
        let _place = self.wire.room.acquire().await;
        let message = Message::method_call(path, method).and_then(|call| call.interface(interface));
        let message = match &self.peer {
            Some(peer) => message.and_then(|call| call.destination(peer.as_str())),
            None => message,
        };
        let Ok(message) = message.and_then(|call| call.build(arguments)) else { return Ok(None) };

        let (answer, reply) = oneshot::channel();
        let serial = message.primary_header().serial_num();
        self.wire.pending.lock().as_mut().ok_or(GONE)?.insert(serial, answer);
        let _forget = Forget(&self.wire.pending, serial);
        let exchange = async {
            self.wire.connection.send(&message).await.ok()?;
            reply.await.ok()
        };
        let reply = timeout(DEADLINE, exchange).await.map_err(|_| silent())?.ok_or(GONE)?;
        if reply.message_type() != Kind::Error {
            return Ok(reply.body().deserialize().ok());
        }
        if !is_from_daemon(&reply) || self.peer.as_deref() == Some(DAEMON) {
            return Ok(None);
        }
        // The bus answers in place of a peer that has left it, and for its own policy and limits.
        let header = reply.header();
        Err(
            match header.error_name().and_then(|name| name.rsplit('.').next()).unwrap_or_default() {
                "ServiceUnknown" | "NameHasNoOwner" | "NoReply" => GONE,
                cause => Error::unsupported(format!(
                    "the accessibility bus refuses a call to the app ({cause}); check its sandbox"
                )),
            },
        )
    }
}

struct Forget<'a>(&'a Pending, NonZeroU32);

impl Drop for Forget<'_> {
    fn drop(&mut self) {
        self.0.lock().as_mut().map(|pending| pending.remove(&self.1));
    }
}

/// zbus would show each reply to every call in flight, so replies are matched here.
async fn listen(mut messages: MessageStream, pending: Pending, news: watch::Sender<News>) {
    while let Some(Ok(message)) = messages.next().await {
        let header = message.header();
        if let Some(serial) = header.reply_serial() {
            let answer = pending.lock().as_mut().and_then(|pending| pending.remove(&serial));
            answer.map(|answer| answer.send(message.clone()));
        } else if !is_from_daemon(&message) {
            news.send_if_modified(|news| news.hear(&message));
        } else if header.member().is_some_and(|member| member == "NameOwnerChanged") {
            // Only the app's name is listened for, and it can only be given up.
            news.send_modify(|news| news.is_gone = true);
        }
    }
    pending.lock().take();
    news.send_modify(|news| news.is_gone = true);
}

fn is_from_daemon(message: &Message) -> bool {
    message.header().sender().is_some_and(|sender| sender == DAEMON)
}
