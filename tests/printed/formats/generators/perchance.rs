//! Perchance's plain lists.

use crate::support::{Document, assert_all, check, run_among};
use tablescript::{Odds, OddsOptions};

const LISTS: &str = "
beast
  owl^3
  fox
pet
\tcat
  eel // slippery
coins = {1-2}
size = 2
fruit
  {1-2} figs
folk
  elf
    title = Elf
    kin
      wood
    about = [this.getName] of [this.getParent.getName]
  orc^3
    title = Orc
    kin
      grey
    about = none
cry
  cat = mew
  eel = zap
hero
  hp = 5
mood
  dry ^[p == \"cat\"]
  wet ^[p != \"cat\"]
verse
  a
  [size]
  $output = [this.joinItems(\"<br>\")]
framed
  a
  $output = ([this])
alias = [pet]
dice = {import:dice-plugin}
noun = {import:noun}
twice(n) =>
   return n * 2
";

fn generator(item: &str) -> Document {
    Document::file("lists.txt", format!("output\n  {item}\n{LISTS}"))
}

/// Each result with its chance, in the order of the alphabet.
fn results(item: &str) -> String {
    let Document(mut engine) = generator(item);
    let expression = engine.prepare("output").unwrap().unwrap();
    let odds: Odds = engine.odds(&expression, OddsOptions::default()).unwrap();
    assert!(odds.failures.is_empty(), "{item}");
    let mut all: Vec<String> =
        odds.outcomes.iter().map(|one| format!("{}={}", one.value, one.probability.fraction())).collect();
    all.sort();
    all.join(", ")
}

fn only_result(item: &str) -> String {
    generator(item).value("output")
}

#[test]
fn lists_choices_and_weights_have_exact_odds() {
    assert_all(
        results,
        &[
            ("{A} [beast]", "A fox=1/4, An owl=3/4"),
            ("{{a}|the} <b>[folk.elf.title]</b>", "an Elf=1/2, the Elf=1/2"),
            ("{1-2} inch{s}", "1 inch=1/2, 2 inchs=1/2"),
            ("x{a^1/2| b^[size]|^.5}", "x b=2/3, x=1/6, xa=1/6"),
            ("{b-a}", "a=1/2, b=1/2"),
            ("[folk]", "elf=1/4, orc=3/4"),
            ("[folk.selectOne.kin]", "grey=3/4, wood=1/4"),
            ("[alias.selectOne]", "cat=1/2, eel=1/2"),
            ("[if (coins == 1) {pet} else {\"{u|v}\"}]", "cat=1/4, eel=1/4, u=1/4, v=1/4"),
        ],
    );
}

#[test]
fn a_variable_holds_a_list_an_item_or_a_text() {
    assert_all(
        results,
        &[
            ("[p = pet] [p]", "cat cat=1/4, cat eel=1/4, eel cat=1/4, eel eel=1/4"),
            ("[p = pet.selectOne] [cry[p]] [mood]", "cat mew dry=1/2, eel zap wet=1/2"),
            ("[f = fruit.selectOne, \"\"][f == f.evaluateItem]", "false=1/2, true=1/2"),
            ("[f = fruit.evaluateItem] [f]", "1 figs 1 figs=1/2, 2 figs 2 figs=1/2"),
            ("[n = coins.selectOne] [n + 1] [n > 1 ? \"many\" : \"one\"]", "1 2 one=1/2, 2 3 many=1/2"),
            (
                "[f = folk.selectOne, f.title] [f.about] [f.hat || \"bare\"]",
                "Elf elf of folk bare=1/4, Orc none bare=3/4",
            ),
            ("[hero.hp -= size, \"\"][hero.hp] [size++] [size]", "3 2 3=1"),
        ],
    );
    let mut counter = generator("[size += 1]");
    assert_eq!([counter.value("output"), counter.value("output")], ["3", "3"]);
}

#[test]
fn selections_repeat_or_not() {
    assert_all(
        results,
        &[
            ("[pet.selectMany(size)]", "catcat=1/4, cateel=1/4, eelcat=1/4, eeleel=1/4"),
            ("[fruit.selectMany(0, 1).length]", "0=1/2, 1=1/2"),
            ("[beast.selectUnique(2).upperCase.joinItems(\"+\")]", "FOX+OWL=1/4, OWL+FOX=3/4"),
            ("[d = pet.consumableList] [d.getLength] [d]", "cat 1 eel=1/2, eel 1 cat=1/2"),
        ],
    );
}

#[test]
fn text_is_written_as_perchance_writes_it() {
    assert_all(
        only_result,
        &[
            ("[verse] [framed] [pet.joinItems(\"/\")]", "a\n2 (a) cat/eel"),
            (r"\[a\]\s\{b\|\} 1 \= 1\^2 \\ \d", r"[a] {b|} 1 = 1^2 \ \d"),
            ("<p>a &amp; <i>b</i></p><p><name> ^_^ http://x</p> // no", "a & b\n<name> ^_^ http://x"),
            ("[\"the oLD of\".titleCase] [\"ho! a dOg. it\".sentenceCase]", "The Old Of Ho! A dOg. It"),
            ("[folk.elf.title.pluralForm.lowerCase] [7 % 4 / 2] [\"a\" + 1]", "elves 1.5 a1"),
        ],
    );
}

/// Each case is `before>after`, or `before>!` for an error.
fn assert_forms(property: &str, cases: &str) {
    for case in cases.split('|') {
        let (before, after) = case.split_once('>').unwrap_or((case, case));
        let mut document =
            Document::file("t.perchance", format!("output\n  [w.{property}]\nw\n  {before}\n"));
        match after {
            "!" => assert!(document.error("output").contains("is not certain"), "{before}"),
            _ => assert_eq!(document.value("output"), after),
        }
    }
}

#[test]
fn nouns_become_singular() {
    assert_forms(
        "singularForm",
        "wolves>wolf|gloves>glove|Red Foxes>Red Fox|rubies>ruby|zombies>zombie|houses>house|walruses>walrus|\
        horses>horse|lenses>lens|heroes>hero|shoes>shoe|axes>axe|guardsmen>guardsman|fungi>fungus|DICE>DIE|\
        potions of wishes>potion of wishes|torches (lit)>torch (lit)|glass|omen|sheep|species|a wolf|12|clematis>!",
    );
}

#[test]
fn verbs_change_their_tense() {
    assert_forms(
        "pastTense",
        "walk>walked|hope>hoped|hop>hopped|cry>cried|play>played|visit>visited|admit>admitted|panic>panicked|\
        go>went|Overtake>Overtook|runs>ran|jumping>jumped|walked|is>was|pick up the axe>picked up the axe|\
        quickly run>!|old man walks>!|hit and run>!|found>!",
    );
    assert_forms(
        "presentTense",
        "walk>walks|go>goes|cry>cries|hiss>hisses|have>has|hoped>hopes|hopped>hops|ran off>runs off",
    );
    assert_forms(
        "futureTense",
        "walk>will walk|Flies>Will fly|was>will be|baking>will bake|sing>will sing|gone>!",
    );
    assert_forms(
        "negativeForm",
        "examine>does not examine|went>did not go|is>is not|I walk>I do not walk|can fly>can not fly|\
        the sky is red>the sky is not red|never sleeps>!",
    );
    assert_eq!(only_result("[v = \"dig\", v.pastTense.titleCase]"), "Dug");
}

#[test]
fn an_article_waits_for_the_word_after_its_item() {
    let lists = "which\n  {a}\nsome\n  [which]\n  {the|{a}}\npet\n  owl\n  cat\n";
    let file = |item: &str| Document::file("t.perchance", format!("output\n  {item}\n{lists}"));
    assert_all(
        |item| super::odds(&mut file(item), "output()"),
        &[
            ("[which] [pet]", "a cat=1/2 an owl=1/2"),
            ("[some] owl", "an owl=3/4 the owl=1/4"),
            ("[which.sentenceCase] eel, [true ? \"{a}\" : 1] imp", "An eel, an imp=1"),
            ("[w = which.selectOne] owl, [w] cat", "an owl, a cat=1"),
        ],
    );
    assert!(file("see [which]").error("output").contains("`{a}` needs a word"));
    assert!(file("x").error("which").contains("`{a}` needs a word"));
}

#[test]
fn what_cannot_be_carried_over_is_named_at_its_line() {
    let deep = format!("{}x{}", "{a|".repeat(100_000), "}".repeat(100_000));
    let (bracketed, long) =
        (format!("[{}1{}]", "(".repeat(100_000), ")".repeat(100_000)), format!("[1{}]", "+1".repeat(101)));
    for (item, named) in [
        ("[new Date().getHours()] bells", "`[new Date().getHours()]` is JavaScript"),
        ("[Math.max(1, 2)]", "is JavaScript"),
        ("[pet.selectAll.map(p => p)]", "is JavaScript"),
        ("[twice(2)]", "`twice` is a JavaScript function"),
        ("[dice(\"1d6\")]", "`{import:dice-plugin}` is a plugin"),
        ("[noun.titleCase]", "`{import:noun}` is another generator"),
        ("[\"the old dog\".pastTense]", "the `pastTense` of `the old dog` is not certain"),
        ("just {a}", "`{a}` needs a word"),
        ("[pets]", "no list or variable called `pets`"),
        ("[folk.imp]", "`folk` has nothing called `imp`"),
        ("[folk.selectOne.hat]", "gives nothing"),
        ("[pet.selectUnique(3)]", "run out"),
        ("[mood] {d6}", "`{d6}` is not a choice"),
        ("[pet", "no partner"),
        ("[n = 1 / 0, n]", "zero"),
        ("coin{s}", "`{s}` a number"),
        ("<button>go</button>", "`<button>`"),
        ("x^[Math.PI]", "is JavaScript"),
        (&deep, "limit of 40"),
        (&bracketed, "limit of 40"),
        (&long, "limit of 100"),
    ] {
        let error = generator(item).error("output");
        assert!(error.starts_with("2: ") && error.contains(named), "{named}: {error}");
    }
}

#[test]
fn a_refused_row_spoils_no_other_and_check_finds_it() {
    let text = "output\n  [pet]\n  [alert(1)]\npet\n  cat\nodd\n  a\n   b\n";
    let mut document = Document::file("lists.perchance", text);
    assert_eq!([document.value("output[1]"), document.value("pet")], ["cat", "cat"]);
    assert!(document.error("odd").starts_with("8: this line's indent"));
    assert_eq!(
        Vec::from_iter(check("lists.txt", text).iter().map(|message| message.line)),
        [Some(3), Some(8)]
    );
    let sound =
        format!("output\n  [p = pet.selectOne] [mood] [beast.selectUnique(2)] {{a}} [verse]\n{LISTS}");
    assert_eq!(Vec::from_iter(check("lists.txt", &sound).into_iter().map(|message| message.text)), [""; 0]);
}

#[test]
fn lists_nest_up_to_the_limit() {
    let nested = |depth: usize| -> String { (0..=depth).map(|level| "\t".repeat(level) + "a\n").collect() };
    assert_eq!(Document::file("deep.perchance", nested(40)).value("a"), "a");
    assert!(Document::file("deep.perchance", nested(41)).error("a").contains("limit of 40"));
}

#[test]
fn other_indented_text_is_left_to_its_own_reader() {
    let has_list = |text: &str| {
        let (_, listed, _) = run_among(&[("t.txt", text)], &["roll", "t.txt", "pet", "-n", "40"]);
        (listed.lines().count() == 40 && listed.lines().all(|line| line == "cat")).to_string()
    };
    assert_all(
        has_list,
        &[
            ("tale\n  [pet]\npet\n  [word]\nword = cat\n", "true"),
            ("\u{feff}pet\r\n\tcat^2 // why\r\n", "true"),
            ("pet\n  {cat|cat}\n", "true"),
            ("See the list\n  [pet]\nand this one\n  x\npet\n  cat^2\n", "true"),
            ("pet\n\tcat\nplace\n\tden\n...\n", "true"),
            ("pet\n  cat\ntale\n  my [beast]\n", "true"),
            ("// mine\nPet\n  cat\nPlace\n  den\n", "true"),
            ("a\nb\nc\nfunction f(x) {\n  return x;\n}\ng(x) =>\n  return x\npet\n  cat\n", "true"),
            ("pet\n  - cat\n  - cat\n  - dog\n", "false"),
            ("notes\n  [[pet]] or [pet](https://a/b)\npet\n  [x] cat\n", "false"),
            ("pet\n  cat^2\n  {d6} cats\n", "false"),
        ],
    );
    let (_, printed, _) = run_among(&[("t.txt", "pet := <1>;\nprint(\n  pet[1]);\n")], &["run", "t.txt"]);
    assert_eq!(printed, "1\n");
}

#[test]
fn a_block_is_never_rolled_as_plain_text() {
    for (text, named) in [
        ("tale\n  my [pet]\n  your [pet]\n", "no list or variable called `pet`"),
        ("tale\n    my [pet]\n    your [pet]\n", "indent"),
        ("  output\n    my [pet]\n  pet\n    cat\n", "indent"),
        ("my [pet.pluralForm]\nyour [pet]\n", "has no lists"),
        ("<p>[tale]</p>\n<p>[pet]</p>\n", "web page"),
    ] {
        let (_, printed, told) = run_among(&[("t.txt", text)], &["roll", "t.txt"]);
        assert!(printed.is_empty() && told.contains(named), "{text}: {told}");
    }
    let (_, printed, _) = run_among(&[("t.txt", "a map of [place]\na map of [place]\n")], &["roll", "t.txt"]);
    assert_eq!(printed, "a map of [place]\n");
}

#[test]
fn output_is_rolled_when_the_file_is_named_alone_whatever_its_extension() {
    for name in ["t.txt", "t.perchance", "t.pjs"] {
        let (_, printed, _) = run_among(&[(name, "pet\n  cat\noutput\n  {A} [pet]\n")], &["roll", name]);
        assert_eq!(printed, "A cat\n", "{name}");
    }
}
