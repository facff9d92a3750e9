//! The manual's examples work.

#[test]
fn every_example_is_decided() {
    let pages = [include_str!("../docs/language.md"), include_str!("../docs/machine-learning.md")];
    let examples: Vec<&str> = pages
        .iter()
        .flat_map(|page| page.split("```opt\n").skip(1))
        .filter_map(|rest| rest.split("```").next())
        .collect();
    assert_eq!(examples.len(), 4);
    for example in examples {
        assert_eq!(tangency::solve(example, &Default::default()).unwrap().shortcoming(), None, "{example}");
    }
}
