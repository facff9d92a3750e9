//! Exercises on a dual with sums and vectors, made from the steps of its page.

use serde_json::{Value, json};

use super::{Exercise, choice, order};
use crate::number::Random;

pub fn exercises(steps: &[Value], kind: Exercise, random: &mut Random) -> Vec<Value> {
    let of = |kind: &'static str| steps.iter().filter(move |step| step["kind"] == kind);
    let (Some(lagrangian), Some(dual)) = (of("lagrangian").next(), of("dual").next()) else { return Vec::new() };
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let lagrangian = format!("L = {}", text(&lagrangian["lagrangian"]));
    let slope = |stage: &Value| match text(&stage["variable"]["name"]) {
        name if stage["variable"]["vector"] == true => format!(r"\nabla_{{{name}}} L"),
        name => format!(r"\frac{{\partial L}}{{\partial {name}}}"),
    };
    let made = match kind {
        Exercise::Predict | Exercise::Spot => None,
        Exercise::Choice => {
            let facts = json!({"task": "bound", "goal": steps[0]["goal"], "value": "v"});
            choice::named(facts, &["bound", "wrong_side", "equal", "nothing"], random)
        }
        // A later stage may differentiate what an earlier one left, so only those before any substitution are asked.
        Exercise::Blank => {
            let plain = of("stage").position(|stage| !stage["best"].is_null()).map_or(usize::MAX, |k| k + 1);
            let rows = of("stage").take(plain).map(|stage| json!({"left": slope(stage), "right": stage["gradient"]}));
            Some(json!({"task": "derivatives", "lagrangian": lagrangian, "rows": Vec::from_iter(rows)}))
        }
        Exercise::Order => {
            let conditions = of("stage").map(|stage| format!("{} = 0", text(&stage["gradient"])));
            let constraints = dual["constraints"].as_array().into_iter().flatten().map(|c| &c["claim"]);
            let cards = vec![
                json!({"step": "lagrangian", "formulas": [lagrangian]}),
                json!({"step": "conditions", "formulas": Vec::from_iter(conditions)}),
                json!({"step": "dual_function", "formulas": [dual["objective"]]}),
                json!({"step": "dual_problem", "goal": dual["goal"], "formulas": Vec::from_iter(constraints)}),
            ];
            order::shuffle(cards, random)
        }
    };
    made.into_iter().collect()
}
