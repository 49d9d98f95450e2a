//! A batch, with a line only for the steps that have something to say.

use serde::Deserialize;
use serde_json::{Value, value::RawValue};
use transom_protocol::{Fault, reply};

use super::{Answer, Shape, read};

#[derive(Default, Deserialize)]
struct Finished {
    steps: Vec<Step>,
    #[serde(default)]
    diff: String,
}

#[derive(Deserialize)]
struct Step {
    result: Option<Box<RawValue>>,
    error: Option<String>,
    detail: Option<Value>,
}

pub(super) fn succeeded(shapes: &[Shape], result: &RawValue) -> Result<Answer, Fault> {
    // `engine.batch` gives its steps bare.
    let Finished { steps, diff } = if result.get().starts_with('[') {
        Finished { steps: read(result)?, ..Finished::default() }
    } else {
        read(result)?
    };
    let mut answer = Answer::default();
    add_steps(&mut answer, shapes, steps);
    if !answer.text.is_empty() && !diff.is_empty() {
        answer.add_line("changes:");
    }
    answer.add_line(&diff);
    Ok(answer)
}

pub(super) fn failed(shapes: &[Shape], fault: Fault) -> Answer {
    let finished = reply(&fault.detail).and_then(|detail| read::<Finished>(&detail));
    let Ok(Finished { mut steps, .. }) = finished else { return fault.into() };
    let done = steps.iter().filter(|step| step.error.is_none()).count();
    let count = format!("{done} of the {} steps that ran succeeded", steps.len());
    // The batch's own message is that of its first failure.
    if let Some(first) = steps.iter_mut().find_map(|step| step.error.as_mut()) {
        first.clear();
    }
    let mut answer = Answer::from(fault);
    answer.add_line(&count);
    add_steps(&mut answer, shapes, steps);
    answer
}

fn add_steps(answer: &mut Answer, shapes: &[Shape], steps: Vec<Step>) {
    let shapes = shapes.iter().chain(std::iter::repeat(&Shape::Json));
    for ((Step { result, error, detail }, shape), number) in steps.into_iter().zip(shapes).zip(1..)
    {
        let reply = match (error, result) {
            (Some(message), _) => Err(Fault { message, detail }),
            (None, Some(result)) => Ok(result),
            (None, None) => continue,
        };
        let Answer { text, attachments, is_error } = Answer::of_reply(shape, reply);
        if !text.is_empty() {
            answer.add_line(&format!("step {number}: {text}"));
        }
        answer.attachments.extend(attachments);
        answer.is_error |= is_error;
    }
}
