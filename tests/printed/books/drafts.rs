use super::{CRYPT, engine_with};
use tablescript::{Ending, Engine, ErrorKind};

fn loaded(files: &[(&str, &str)]) -> Engine {
    let mut engine = engine_with(files);
    engine.load_files(["."]).unwrap();
    engine
}

#[test]
fn the_map_has_each_section_with_its_lines_and_arrows() {
    let mut engine = loaded(&[("b.md", &CRYPT.replace("(#fight)", "(#fright)"))]);
    let book = engine.book_around("b.md").unwrap().unwrap();
    let map = engine.book_map(&book);
    let [gate, shed, fight, vault, death] = &map.sections[..] else { panic!("{map:?}") };
    assert_eq!((map.start, &*gate.file, &gate.lines, &shed.lines), (0, "b.md", &(4..=11), &(12..=17)));
    assert_eq!(gate.arrows.iter().map(|arrow| arrow.to).collect::<Vec<_>>(), [Some(1), Some(3), None]);
    assert_eq!((&*gate.arrows[0].labels[0], shed.arrows[0].labels.len()), ("Search the shed", 0));
    assert_eq!((fight.is_reached, vault.ending, &*death.whens[0]), (false, Some(Ending::Win), "hp <= 0"));
}

#[test]
fn a_draft_has_the_faults_that_check_finds() {
    let text = CRYPT.replace("{gain brass key}", "").replace("(#fight)", "(#fright)");
    let (files, codes) = ([("b.md", &*text)], |found: Vec<tablescript::Message>| -> Vec<_> {
        found.into_iter().map(|message| (message.code, message.line)).collect()
    });
    let found = codes(loaded(&files).check_draft("b.md").unwrap().messages);
    assert!(found.contains(&("never-gained", Some(9))), "{found:?}");
    assert_eq!(found, codes(engine_with(&files).check(["b.md"])));
}

#[test]
fn a_book_is_found_from_any_of_its_notes_and_from_no_other() {
    let mut engine = loaded(&[
        ("tale/start.md", "- [[hall|In]]\n- [[Home (win)|Out]]\n"),
        ("tale/hall.md", "Cold. [[Home (win)]]\n"),
        ("tale/Home (win).md", "Supper.\n"),
        ("other/shopping.md", "- eggs\n- milk\n"),
    ]);
    for note in ["tale/start.md", "tale/hall.md", "tale/Home (win).md"] {
        let book = engine.book_around(note).unwrap().expect(note);
        let map = engine.book_map(&book);
        assert_eq!((map.sections.len(), &*map.sections[map.start].title), (3, "start"));
    }
    assert!(engine.book_around("other/shopping.md").unwrap().is_none());
}

#[test]
fn a_trial_starts_anywhere_and_changes_no_start() {
    let text = "---\nhp: 4\n---\n# A\n\n{foe := 2} {gain key} {luck += 1} [[#B]]\n\n\
        # B\n\n{hp -= foe}\n\n{if key} [[#C]]\n\n# C (win)\n\n```tablescript\nluck := d6;\n```\n";
    let mut engine = loaded(&[("b.md", text)]);
    let book = engine.book_around("b.md").unwrap().unwrap();
    let mut trial = |section, settings: &[&str]| {
        let settings: Vec<String> = settings.iter().map(|&setting| setting.to_owned()).collect();
        engine.try_book(&book, section, &settings).map_err(|error| (error.kind(), error.messages()[0].code))
    };
    assert_eq!(trial(0, &[]), Ok(()));
    assert_eq!(trial(1, &[]), Err((ErrorKind::Script, "unset")));
    assert_eq!(trial(1, &["foe=1"]), Err((ErrorKind::Script, "no-way-on")));
    assert_eq!(trial(1, &["foe=1", "key=true"]), Ok(()));
    assert_eq!(trial(3, &[]), Err((ErrorKind::Script, "error")));
    let trackers = engine.book_trackers(&book).unwrap().into_iter();
    let starts = trackers.map(|(name, start)| start.map_or(name.clone(), |start| format!("{name}={start}")));
    assert_eq!(starts.collect::<Vec<String>>(), ["hp=4", "luck", "key=false", "foe"]);
}
