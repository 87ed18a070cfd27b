//! `roll -n` and `--unique`.

use crate::support::{Folder, run};

fn sorted(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort();
    lines
}

#[test]
fn each_expression_is_rolled_that_many_times() {
    run("roll -n 2 d6 d4 --rolls 1,2,3,4").prints("d6 1\nd6 2\nd4 3\nd4 4\n");
    run("roll -n 0 d6").prints("");
    run("roll -n many d6").complains(2, &["many"]);
}

#[test]
fn definitions_count_as_loaded_afresh_for_each_result() {
    run("roll wilds.tbl '<luck, luck>' -n 2 --rolls 3,9").prints("<3, 3>\n<9, 9>\n");
    run("roll 'n := roll(d6)' 'n + n' -n 2 --rolls 1,1,2").prints("2\n4\n");
}

#[test]
fn an_entry_may_define_the_table_that_it_rolls() {
    run("roll 'table t :> <<a b>>; t' -n 2 --rolls 2,1").prints("b\na\n");
}

#[test]
fn a_longer_batch_starts_as_a_shorter_one_does() {
    for unique in ["", "--unique"] {
        let batch = |count: u32| {
            run(&format!("roll wilds.tbl '<meet(22), d1000>' -s 5 -n {count} {unique}")).output()
        };
        assert!(batch(201).starts_with(&batch(200)));
        assert_eq!(batch(201).lines().count(), 201);
    }
}

#[test]
fn unique_forbids_repeats() {
    run("roll -r d6 -n 3 --unique --rolls 2,2,5,2,1").prints("2\n5\n1\n");
    assert_eq!(sorted(&run("roll -r d9 -n 9 --unique -s 1").output()).concat(), "123456789");
}

#[test]
fn unique_finds_a_rare_result() {
    let output = run("roll 'table ( (5000) : \"common\" (1) : \"rare\" )' -n 2 --unique -s 1").output();
    assert_eq!(sorted(&output), ["common", "rare"]);
}

#[test]
fn unique_may_look_at_one_field() {
    run("roll '{\"First Name\": d4, hp: d8}' -n 2 --unique=first-name --format csv --rolls 1,5,1,6,2,5")
        .prints("First Name,hp\n1,5\n2,5\n");
    run("roll '{name: d4}' -n 2 --unique=nmae").complains(1, &["nmae", "name"]);
    run("roll d6 -n 2 --unique=name").complains(1, &["name"]);
}

#[test]
fn unique_that_cannot_be_met_is_an_error() {
    run("roll wilds.tbl beast -n 3 --unique").complains(1, &["--unique", "2"]);
}

#[test]
fn a_failure_ends_the_batch() {
    let finished = Folder::new().run("roll '6 / roll(z3)' -n 5 --rolls 2,1,0");
    assert_eq!(finished.complains(1, &["zero"]), "3\n6\n");
}

#[test]
fn the_step_limit_is_for_each_result() {
    assert_eq!(run("roll 3d6 -n 2000 --max-steps 100").output().lines().count(), 2000);
}
