//! How messages look. After changing one, run with `INSTA_UPDATE=always` and read the difference.

use crate::support::world::World;

fn reports(file: &str, scripts: &[&str]) -> String {
    let report = |script: &&str| {
        let world = World::default();
        world.save("left.tbl", "loot := 1;");
        world.save("right.tbl", "loot := 2;");
        let mut engine = world.engine();
        engine.supply_rolls([5]);
        engine.run_source(file, script).expect_err(script).to_string()
    };
    scripts.iter().map(report).collect::<Vec<String>>().join("\n\n")
}

#[test]
fn syntax() {
    let reports = reports(
        "game.tbl",
        &[
            "gold := 5\nprint(gold);",
            "table loot :> (\n  (3) : \"rope\"\n  (1) \"lamp\"\n);",
            "table loot :> (\n  (3) : \"rope\"\n\nprint(loot);",
            "print(\"one);\nprint(\"two\");",
            "if hp > 0 then \"alive\" else \"dead\"",
            "print(hp == 0);",
            "print('orc');",
            "table loot on d100 :> (\n  (01-50) : \"rope\"\n  (51-00) : \"lamp\"\n);",
            "print(<1,000, 2,500>);",
            "print(4d6!r1);",
        ],
    );
    insta::assert_snapshot!(reports);
}

#[test]
fn names() {
    let reports = reports(
        "game.tbl",
        &[
            "goblins := 3;\nprint(gobilns, orcs);",
            "hp := 5;\nprint(hp-1);",
            "hp := 5;\nhp := 4;",
            "hit(bonus, dice = 1) :> bonus;\nprint(hit());",
            "attack := defence + 1;\ndefence := attack - 1;",
            "uses \"left.tbl\";\nuses \"right.tbl\";\nprint(loot);",
        ],
    );
    insta::assert_snapshot!(reports);
}

#[test]
fn running() {
    let reports = reports(
        "game.tbl",
        &[
            "share(gold, heads) :> gold / heads;\nsplit(party) :> \"{share(90, length(party))} gp each\";\nprint(split(<>));",
            "orc := {name: \"Gar\", hp: 7};\nprint(orc.nmae);",
            "title(level) :> ( (level > 9) : \"Lord\" );\nprint(\"{title(3)} Gar\");",
            "table loot on d6 :> ( (1..4) : \"rope\" );\nprint(loot);",
            "table foe(depth) :> ( (depth - 3) : \"troll\" );\nprint(foe(2));",
            "table vice :> <<greed sloth>>;\nprint({vice: vice});",
            "damage := 2d6;\nprint(roll(damage + 1));",
            "table again on 1 :> ( (1) : 1 + again() );\nprint(again);",
        ],
    );
    insta::assert_snapshot!(reports);
}

#[test]
fn markdown() {
    let reports = reports(
        "game.md",
        &[
            "# The inn\n\n> ```\n> print(\"龍\", inkeeper);\n> ```\n",
            "# The inn\n\n```\nprint(1);\n",
            "# The inn\n",
        ],
    );
    insta::assert_snapshot!(reports);
}

#[test]
fn colour_adds_nothing_but_colour() {
    let error = World::default().engine().eval("1 +").expect_err("it is unfinished");
    let message = &error.messages()[0];
    let mut pieces = message.render(true).split('\x1b');
    let first = pieces.next().unwrap_or_default();
    let rest: Vec<&str> = pieces.map(|piece| piece.split_once('m').expect("a colour code").1).collect();
    assert!(!rest.is_empty());
    assert_eq!((first.to_owned() + &rest.concat()).trim_end(), message.render(false));
}
