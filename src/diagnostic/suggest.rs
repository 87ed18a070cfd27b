//! Did-you-mean.

/// The candidate that `written` most likely misspells. Ties go to the earliest.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 200;
    if written.len() > LONGEST_NAME {
        return None;
    }
    let folded = written.to_lowercase();
    let allowed = (written.chars().count() + 1) / 3;
    candidates
        .into_iter()
        .filter(|name| *name != written && name.len().abs_diff(written.len()) <= 2 * allowed)
        .map(|name| (strsim::osa_distance(&folded, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed.min(3))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}
