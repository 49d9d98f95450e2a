//! Each way in to a served app.

use std::{
    net::TcpStream,
    os::unix::net::UnixStream,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use transom::{
    AppError, Endpoints, Folders, Grant,
    policy::jwt::{self, Algorithm},
};
use transom_protocol::Method;

use crate::{
    lines::Lines,
    mcp,
    served::{ID, JWT_SECRET, Served},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interface {
    Stdio,
    Tcp,
    Unix,
    /// The Unix socket, with a token in each request.
    Jwt,
    Http,
    /// Through `transom mcp`.
    Mcp,
    /// A process for each call.
    Cli,
}

pub(crate) enum Caller<'a> {
    Pipe(&'a mut Lines),
    /// With the member that each request carries.
    Socket(Lines, &'static str, String),
    Http {
        agent: ureq::Agent,
        url: String,
        key: String,
    },
    Mcp(mcp::Client),
    Cli {
        program: &'a Path,
        folder: PathBuf,
    },
}

impl Interface {
    pub(crate) const ALL: [Self; 7] =
        [Self::Stdio, Self::Tcp, Self::Unix, Self::Jwt, Self::Http, Self::Mcp, Self::Cli];

    pub(crate) const NAMES: [&str; 7] = ["stdio", "TCP", "Unix", "Unix, JWT", "HTTP", "MCP", "CLI"];

    /// `program` is the `transom` program.
    pub(crate) fn open<'a>(
        self,
        app: &'a mut Served,
        program: &'a Path,
    ) -> Result<Caller<'a>, AppError> {
        let Endpoints { tcp, http, .. } = endpoints(app)?;
        let (tcp, url) = tcp.zip(http).ok_or("the app does not listen")?;
        let key = Folders::at(app.folder()).control_key(tcp.port())?.as_str().to_owned();
        Ok(match self {
            Self::Stdio => Caller::Pipe(&mut app.process.lines),
            Self::Tcp => {
                let stream = TcpStream::connect(tcp)?;
                stream.set_nodelay(true)?;
                Caller::Socket(Lines::new(stream.try_clone()?, stream), "key", key)
            }
            Self::Unix => Caller::Socket(unix_socket(app)?, "key", key),
            Self::Jwt => Caller::with_token(app, Grant::EVERYTHING, 0)?,
            Self::Http => {
                let agent = ureq::config::Config::builder().proxy(None).build().new_agent();
                Caller::Http { agent, url: format!("{url}/rpc"), key }
            }
            Self::Mcp => Caller::Mcp(mcp::Client::start(
                Command::new(program).args(["mcp", "--dev"]).env("TRANSOM_DIR", app.folder()),
            )?),
            Self::Cli => Caller::Cli { program, folder: app.folder().to_owned() },
        })
    }

    pub(crate) fn has(self, method: &str) -> bool {
        self != Self::Mcp || tool(method).is_some()
    }
}

impl Caller<'_> {
    /// Tokens with another `number` are other callers.
    pub(crate) fn with_token(
        app: &Served,
        grant: Grant,
        number: u64,
    ) -> Result<Caller<'static>, AppError> {
        let lifetime = Duration::from_hours(1 + number);
        let token = jwt::mint(Algorithm::Hs256, JWT_SECRET, ID, grant, lifetime)?;
        Ok(Caller::Socket(unix_socket(app)?, "token", token))
    }

    /// The result and the time. A refusal is an error.
    pub(crate) fn call(
        &mut self,
        method: &str,
        params: &Value,
    ) -> Result<(Value, Duration), AppError> {
        let mut request = json!({ "method": method, "params": params });
        let (mut reply, time) = match self {
            Self::Pipe(lines) => lines.ask(&request.to_string())?,
            Self::Socket(lines, member, credential) => {
                request[*member] = credential.as_str().into();
                lines.ask(&request.to_string())?
            }
            Self::Http { agent, url, key } => {
                let post = agent.post(&*url).header("Authorization", format!("Bearer {key}"));
                let (body, began) = (request.to_string(), Instant::now());
                let mut response = post.content_type("application/json").send(body)?;
                let body = response.body_mut().with_config().limit(u64::MAX).read_to_vec()?;
                let time = began.elapsed();
                (serde_json::from_slice(&body)?, time)
            }
            Self::Mcp(client) => {
                let answer = client.call(tool(method).ok_or("it has no tool")?, params)?;
                let result =
                    serde_json::from_str(&answer.text).unwrap_or_else(|_| json!(answer.text));
                (json!({ "ok": !answer.is_error, "result": result }), answer.time)
            }
            Self::Cli { program, folder } => {
                let mut command = Command::new(*program);
                command.args(["--json", "call", method, "-"]).env("TRANSOM_DIR", folder);
                let (params, began) = (params.to_string(), Instant::now());
                let output = crate::lines::output(&mut command, &params)?;
                let time = began.elapsed();
                (serde_json::from_slice(&output)?, time)
            }
        };
        if reply["ok"] != true {
            return Err(format!("{method} was refused: {:.400}", reply.to_string()).into());
        }
        Ok((reply["result"].take(), time))
    }
}

fn tool(method: &str) -> Option<&'static str> {
    Method::named(method)?.tool
}

fn endpoints(app: &Served) -> Result<Endpoints, AppError> {
    Ok(Folders::at(app.folder()).apps()?.pop().ok_or("the app is not listed")?.endpoints)
}

fn unix_socket(app: &Served) -> Result<Lines, AppError> {
    let stream = UnixStream::connect(endpoints(app)?.unix.ok_or("the app has no socket")?)?;
    Ok(Lines::new(stream.try_clone()?, stream))
}
