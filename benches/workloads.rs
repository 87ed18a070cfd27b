//! What the benchmarks run.

type Files = Vec<(String, String)>;

pub struct Workload {
    pub name: &'static str,
    pub arguments: &'static [&'static str],
    /// Each file's name and text.
    pub files: fn() -> Files,
    /// Another program's name, and the command that does the same work with it in `peers/`.
    pub peer: Option<(&'static str, [&'static str; 3])>,
}

impl Workload {
    fn beside_lua(self, work: &'static str) -> Workload {
        Workload { peer: Some(("Lua", ["lua5.4", "work.lua", work])), ..self }
    }

    fn beside_icepool(self, work: &'static str) -> Workload {
        Workload { peer: Some(("Icepool", ["python3", "odds.py", work])), ..self }
    }
}

pub fn all() -> Vec<Workload> {
    let on = |files: fn() -> Files, name: &'static str, arguments: &'static [&'static str]| Workload {
        name,
        arguments,
        files,
        peer: None,
    };
    vec![
        on(Vec::new, "start-up, `roll 3d6`", &["roll", "3d6"]).beside_lua("start"),
        on(
            scripts,
            "a million rolls of two nested tables",
            &["roll", "tables.tbl", "encounter(2)", "-n", "1000000"],
        )
        .beside_lua("tables"),
        on(scripts, "100,000 three-level texts", &["roll", "tables.tbl", "rumour", "-n", "100000"]),
        on(
            scripts,
            "a million rolls of a generator in prose",
            &["roll", "stall.md", "stall", "-n", "1000000"],
        ),
        on(scripts, "the same generator in code", &["roll", "stall.tbl", "stall", "-n", "1000000"]),
        on(scripts, "three million `4d6h3`", &["roll", "functions.tbl", "abilities(3_000_000, 0)"])
            .beside_lua("dice"),
        on(scripts, "`fib(32)`", &["roll", "functions.tbl", "fib(32)"]).beside_lua("fib"),
        on(
            scripts,
            "a tail loop of ten million steps",
            &["roll", "functions.tbl", "count-down(10_000_000, 0)"],
        )
        .beside_lua("loop"),
        on(Vec::new, "ten million results of `roll -n`", &["roll", "3d6", "-n", "10000000"]),
        on(scripts, "a walk of ten million stream items", &["roll", "functions.tbl", "from(1)[10_000_000]"]),
        on(
            scripts,
            "a million calls that define inner functions",
            &["roll", "functions.tbl", "each(with-helpers, 1..1_000_000)"],
        ),
        on(Vec::new, "odds of `100d20h50`", &["odds", "--exact", "100d20h50"]).beside_icepool("keep"),
        on(Vec::new, "odds of `250d6`", &["odds", "--exact", "250d6"]).beside_icepool("sum"),
        on(Vec::new, "odds of `1000d6`", &["odds", "--exact", "1000d6"]),
        on(
            scripts,
            "odds of a duel in code, with 900 states",
            &["odds", "--exact", "functions.tbl", "duel({hp: 60, skill: 9}, {hp: 60, skill: 8})"],
        ),
        on(|| notes(1_000).collect(), "loading 1,000 notes", &["roll", "-f", ".", "weather-7"]),
        on(|| notes(10_000).collect(), "loading 10,000 notes", &["roll", "-f", ".", "weather-7"]),
        on(
            long_campaign,
            "a change to a campaign of 50,000 entries",
            &["roll", "--campaign", "c.md", "hp := hp - 1"],
        ),
        on(long_book, "both odds of a gamebook of 400 places", &["odds", "--exact", "book.md"]),
        on(long_book, "checking that gamebook", &["check", "book.md"]),
        on(|| price_list(2_000), "filling 2,000 holes on a line of prices", &["fill", "prices.md"]),
        on(|| price_list(20_000), "filling 20,000 holes on a line of prices", &["fill", "prices.md"]),
        on(|| long_sheet(500_000), "loading a CSV of 500,000 rows", &["roll", "long.csv"]),
        on(|| long_script(10_000), "loading a script of 10,000 tables", &["roll", "long.tbl", "t7(1)"]),
        on(|| long_script(100_000), "loading a script of 100,000 tables", &["roll", "long.tbl", "t7(1)"]),
    ]
}

fn scripts() -> Files {
    let all = [
        ("tables.tbl", include_str!("tables.tbl")),
        ("functions.tbl", include_str!("functions.tbl")),
        ("stall.md", include_str!("stall.md")),
        ("stall.tbl", include_str!("stall.tbl")),
    ];
    all.map(|(name, text)| (name.to_owned(), text.to_owned())).into()
}

/// It has health, gold, ten things to carry, and a fight that loops at every fifth place.
fn long_book() -> Files {
    const PLACES: usize = 400;
    let place = |here: usize| {
        let (near, far, thing) =
            (here + 1, PLACES.min(here + 4 + here * 7 % 9), (here / 40).saturating_sub(here % 3));
        let body = match here % 5 {
            0 => format!("- [[#P{near}|Dig]] {{gain tool{thing}}} {{hp -= d2 - 1}}\n- [[#P{far}|Walk]]"),
            1 => format!("- {{if tool{thing}}} [[#P{far}|Open]]\n- [[#P{near}|Break]] {{hp -= d2}}"),
            2 => format!(
                "{{gold := min(6, gold + d2 - 1)}}\n\n- [[#P{near}|Left]]\n- [[#P{far}|Right]] {{hp -= 1}}"
            ),
            3 => format!(
                "- {{if gold > 0 and hp < 10}} [[#P{near}|Rest]] {{gold -= 1}} {{hp += 3}}\n- [[#P{far}|Go]]"
            ),
            _ => format!(
                "{{foe := 3}} [[#R{here}]]\n\n# R{here}\n\n- [[#H{here}|Hit]]\n- [[#P{near}|Run]] {{hp -= 2}}\n\n# H{here}\n\n\
                 {{foe -= min(1, d3 - 1)}} {{hp -= max(0, d6 - 5)}}\n\n{{if foe = 0}} [[#P{far}]]\n\n{{else}} [[#R{here}]]"
            ),
        };
        format!("# P{here}\n\n{body}\n\n")
    };
    let places: String = (0..PLACES).map(place).collect();
    let text = format!(
        "---\nhp: 12\ngold: 2\n---\n{places}# P{PLACES} (win)\n\n# Dead (lose)\n\n{{when hp <= 0}}\n"
    );
    vec![("book.md".to_owned(), text)]
}

fn long_campaign() -> Files {
    let day = "- 19:04 *guest*: name: Ada of the Fens, trade: eel catcher, purse: 14\n".repeat(1_000);
    let log: String = (1..=50).map(|week| format!("\n### Week {week}\n\n{day}")).collect();
    vec![(
        "c.md".to_owned(),
        format!("<!-- tablescript campaign 1 -->\n```tablescript-kept\nhp := 99;\n```\n{log}"),
    )]
}

/// Notes of about 3 kB, each with prose and three tables of twenty rows.
pub fn notes(count: usize) -> impl Iterator<Item = (String, String)> {
    let note = |number: usize| -> String {
        let prose: String =
            "The road bends *east* here, past a [ruined mill](mill.md) and its pond. ".repeat(4);
        let rows: String =
            (1..=20).map(|face| format!("| {face} | Result {face}, with {{d4}} more |\n")).collect();
        let table =
            |topic: &str| format!("## {topic} {number}\n\n{prose}\n\n| d20 | Result |\n|---|---|\n{rows}\n");
        format!("# Region {number}\n\n{}", ["Weather", "Travellers", "Finds"].map(table).concat())
    };
    (0..count).map(move |number| (format!("region-{number}.md"), note(number)))
}

fn price_list(holes: usize) -> Files {
    vec![("prices.md".to_owned(), "ale ${d6}, ".repeat(holes))]
}

fn long_sheet(rows: usize) -> Files {
    let rows: String = (0..rows).map(|row| format!("Villager {row},miller,{}\n", row % 89)).collect();
    vec![("long.csv".to_owned(), format!("Name,Trade,Purse\n{rows}"))]
}

fn long_script(tables: usize) -> Files {
    let table = |number: usize| -> String {
        format!(
            "table t{number}(level) :> ( (3) : \"{{2d4}} rats\" (level) : t{}(level - 1) );\n",
            number / 2
        )
    };
    vec![("long.tbl".to_owned(), (0..tables).map(table).collect())]
}
