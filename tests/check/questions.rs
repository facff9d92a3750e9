//! The two short exam questions.

use tangency::grade::{Marker, Mistake, Question, Verdict};

use super::{HALF_PLANE, mark};

#[test]
fn a_set_up_needs_every_condition() {
    let lines = ["L = x^2 + y^2 + u(2 - x - y)", "dL/dx = 2x - u = 0", "2y = u", "u >= 0", "u(x + y - 2) = 0"];
    assert_eq!(mark(HALF_PLANE, Question::Setup, &lines.join("\n")).verdict(), Verdict::Correct);
    for omitted in 1..lines.len() {
        let work = [&lines[..omitted], &lines[omitted + 1..]].concat().join("\n");
        assert_eq!(mark(HALF_PLANE, Question::Setup, &work).verdict(), Verdict::Incomplete, "{work}");
    }
}

#[test]
fn slackness_may_be_stated_in_one_chain() {
    let work = "L = x^2 + u(1 - x) + v(x - 3)\n2x - u + v = 0\nu, v >= 0\nu(1 - x) = v(x - 3) = 0";
    assert_eq!(mark("minimize x^2 subject to 1 <= x <= 3", Question::Setup, work).verdict(), Verdict::Correct);
}

#[test]
fn a_given_point_is_tested() {
    let at = |point: &str, work: &str| {
        mark(HALF_PLANE, Question::Point(point.into()), &format!("L = x^2 + y^2 + u(2 - x - y)\n{work}"))
    };
    assert_eq!(at("(1, 1)", "u = 2 >= 0\nso it is a KKT point").verdict(), Verdict::Correct);
    assert_eq!(at("(1, 1)", "u = 2").verdict(), Verdict::Incomplete);
    assert_eq!(at("2, 2", "x + y = 4 > 2\nu = 0\nL_x = 4 ≠ 0\nnot a KKT point").verdict(), Verdict::Correct);
    assert_eq!(at("(1, 1)", "u = 1").first_error().map(|(line, _)| line), Some(2));
    assert_eq!(at("(0, 0)", "u = 0\nthe KKT conditions hold").first_error(), Some((3, Mistake::InfeasiblePoint)));
    assert!(Marker::new(HALF_PLANE, &Question::Point("x = 1".into())).is_err());
}

#[test]
fn a_set_up_with_sums_needs_every_condition() {
    let problem = include_str!("../../problems/dual-svm-hard.opt");
    let lines = [
        "L = 1/2 ||w||^2 + sum_i a_i (1 - y_i (w^T x_i + b))",
        "w = sum_i a_i y_i x_i",
        "sum_i a_i y_i = 0",
        "a_i >= 0",
        "a_i (y_i (w^T x_i + b) - 1) = 0",
    ];
    assert_eq!(mark(problem, Question::Setup, &lines.join("\n")).verdict(), Verdict::Correct);
    for omitted in 1..lines.len() {
        let work = [&lines[..omitted], &lines[omitted + 1..]].concat().join("\n");
        assert_eq!(mark(problem, Question::Setup, &work).verdict(), Verdict::Incomplete, "{work}");
    }
}
