//! The app's own callers, and the handle that opens them.

use std::{cell::OnceCell, rc::Rc};

use serde_json::json;
use transom::{
    AgentExt, Command, Commands, Grant, Host, Needs, NoParams, Tier,
    session::{Act, Target},
    testing::Harness,
};

use crate::fixture::{assert_has, terms};

#[test]
fn the_user_sees_what_a_session_did_and_what_it_was_refused() {
    let pay = Command::new("pay", "Pay", Needs::to_act(Tier::Protected), |(), NoParams {}| Ok(()));
    let shared = Rc::new(OnceCell::new());
    let kept = shared.clone();
    let host = Host::new([200.0, 100.0], move |ctx| {
        let agents = terms().commands(Commands::new().command(pay)).start(ctx)?;
        kept.get_or_init(|| agents);
        Ok(|ui: &mut egui::Ui| drop(ui.button("Go").agent_id("go")))
    });
    let mut app = Harness::new(host).unwrap();
    let agents = shared.get().unwrap();
    let session = agents.session("Helper", Grant::OPERATOR);
    app.block_on(async {
        session.act(Act::click(Target::id("go"))).await.unwrap();
        session.execute("pay", &json!({})).await.unwrap_err();
    });

    let log = agents.oversight().log(agents.oversight().agents()[0].id);
    let deeds = log.iter().map(|it| (it.deed.method.as_str(), it.deed.refusal.as_deref()));
    assert_eq!(
        deeds.collect::<Vec<_>>(),
        [("ui.click", None), ("engine.execute", Some("needs_grant"))]
    );
}

#[test]
fn a_hosted_app_that_drops_its_surface_is_told_so() {
    let host = Host::new([200.0, 100.0], |ctx| {
        let _agents = terms().start(ctx)?;
        Ok(|_: &mut egui::Ui| ())
    });
    assert_has(&host.run().unwrap_err().to_string(), "dropped its `Agents`");
}
