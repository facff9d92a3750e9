//! Cuts a template down to what one page can reach. Parsing all of them takes longer than solving most problems.

use std::collections::BTreeSet;

/// What a line that holds only a tag says.
fn tag(line: &str) -> Option<&str> {
    line.trim().strip_prefix("{% ")?.strip_suffix(" %}").filter(|inside| !inside.contains("%}"))
}

/// Whether a condition only asks for kinds or topics of step that are not `present`.
fn is_dead(condition: &str, present: &BTreeSet<&str>) -> bool {
    condition.split(" or ").all(|test| {
        let name = test
            .strip_prefix("s.kind == \"")
            .or(test.strip_prefix("s.topic == \""))
            .and_then(|rest| rest.strip_suffix('"'));
        name.is_some_and(|name| !name.contains('"') && !present.contains(name))
    })
}

/// The template without the bodies of the branches that no step takes.
pub fn live_branches(source: &str, present: &BTreeSet<&str>) -> String {
    // While a body is being dropped, this counts the `if`s that are open inside it.
    let mut dropping: Option<usize> = None;
    let is_kept = |line: &&str| {
        let (word, condition) = tag(line).map_or(("", ""), |tag| tag.split_once(' ').unwrap_or((tag, "")));
        if let Some(depth) = dropping.filter(|depth| *depth > 0 || !["elif", "else", "endif"].contains(&word)) {
            let count = |marks: [&str; 2]| marks.iter().map(|mark| line.matches(mark).count()).sum::<usize>();
            dropping = Some(depth + count(["{% if ", "{%- if "]) - count(["{% endif", "{%- endif"]));
            return false;
        }
        dropping = (["if", "elif"].contains(&word) && is_dead(condition, present)).then_some(0);
        true
    };
    source.split_inclusive('\n').filter(is_kept).collect()
}

/// The components of `library` that `users` call, directly or through each other.
pub fn called_components(library: &str, users: &[&str]) -> String {
    const OPENING: &str = "{% component ";
    let mut unused: Vec<&str> = library.split(OPENING).skip(1).collect();
    let calls =
        |text: &str| Vec::from_iter(text.split('<').filter_map(|call| Some(call.split_once(' ')?.0.to_owned())));
    let (mut wanted, mut kept) = (BTreeSet::from_iter(users.iter().flat_map(|text| calls(text))), String::new());
    while let Some(k) =
        unused.iter().position(|component| component.split_once('(').is_some_and(|(name, _)| wanted.contains(name)))
    {
        let component = unused.remove(k);
        wanted.extend(calls(component));
        kept.extend([OPENING, component]);
    }
    kept
}
