//! Binding the sockets and writing the files, before any request is served.

use std::{io, sync::Arc};

use parking_lot::Mutex;
use transom_core::BoxFuture;
use transom_protocol::Endpoint;
use transom_wire::{AppId, ControlKey, ControlPort, Endpoints, Folders, RuntimeFiles, Service};

#[cfg(feature = "mcp")]
use crate::mcp::Mcp;
use crate::{Options, Runtime, Server, StartError, options::Stdio, server::SharedFiles};

impl Runtime {
    /// Serves `endpoint` as the app `id`. When this returns, clients can find it and connect.
    ///
    /// With no socket among the options, no file or folder is touched.
    pub fn serve(
        &self,
        id: &str,
        endpoint: Arc<dyn Endpoint>,
        mut options: Options,
    ) -> Result<Server, StartError> {
        let id: AppId = id.parse()?;
        let _context = self.handle().enter();
        let mut sockets = Sockets {
            service: Service::new(endpoint).with_limits(options.limits),
            endpoints: Endpoints::default(),
            serving: Vec::new(),
        };
        let files: SharedFiles = Arc::new(Mutex::new(None));
        if options.has_socket() {
            if options.remove_files_on_signal {
                crate::signals::remove_on_signal(&files).map_err(StartError::Thread)?;
            }
            // A signal that comes while the files are written waits for this lock.
            let mut files = files.lock();
            let folders = options.folders.take().map_or_else(Folders::of_user, Ok)?;
            sockets.bind(&options, files.insert(RuntimeFiles::new(&folders, id)?))?;
        }
        let Sockets { service, endpoints, serving } = sockets;
        let stdio = serve_stdio(&options, service.clone());
        Ok(Server::start(self.clone(), service, endpoints, files, serving, stdio))
    }
}

struct Sockets {
    service: Service,
    endpoints: Endpoints,
    serving: Vec<BoxFuture<'static, ()>>,
}

impl Sockets {
    fn bind(&mut self, options: &Options, files: &mut RuntimeFiles) -> Result<(), StartError> {
        // First, so that the other sockets know the key too.
        if let Some(port) = options.control_port {
            let listener = ControlPort::bind(port).map_err(unavailable(port))?;
            let key = ControlKey::generate();
            files.write_key(listener.address().port(), &key)?;
            self.service = self.service.clone().with_key(key);
            self.endpoints.tcp = Some(listener.address());
            self.serving.push(Box::pin(listener.serve(self.service.clone())));
        }
        if options.unix_socket {
            let path = files.socket_path();
            let listener = transom_wire::UnixSocket::bind(&path)
                .map_err(|cause| StartError::Socket { path: path.clone(), cause })?;
            self.endpoints.unix = Some(path);
            self.serving.push(Box::pin(listener.serve(self.service.clone())));
        }
        #[cfg(feature = "http")]
        if let Some(port) = options.http {
            let listener = transom_wire::HttpPort::bind(port).map_err(unavailable(port))?;
            self.endpoints.http = Some(listener.url());
            #[cfg(feature = "mcp")]
            let serving = Mcp::new(&self.service, options).serve_http(listener);
            #[cfg(not(feature = "mcp"))]
            let serving = listener.serve(self.service.clone());
            self.serving.push(Box::pin(serving));
        }
        Ok(files.announce(self.endpoints.clone())?)
    }
}

fn serve_stdio(options: &Options, service: Service) -> Option<BoxFuture<'static, io::Result<()>>> {
    Some(match options.stdio? {
        Stdio::Lines => Box::pin(async move {
            let transom_os::Stdio { input, output } = transom_os::Stdio::shared();
            service.serve_pipe(input, output).await
        }),
        #[cfg(feature = "mcp")]
        Stdio::Mcp => Box::pin(Mcp::new(&service, options).serve_stdio()),
    })
}

fn unavailable(port: u16) -> impl FnOnce(io::Error) -> StartError {
    move |cause| StartError::Port { port, cause }
}
