//! A file means the same in every encoding and with every line end.

use crate::support::world::World;

const SCRIPT: &str = "# Café\n\n```\ncafé := \"one\ntwo €\" // a remark\n```\n\n```\nprint(café)\n```\n";

fn variants(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    vec![
        text.into(),
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
    ]
}

#[test]
fn the_output_is_the_same() {
    for bytes in variants(SCRIPT) {
        let world = World::default();
        world.save("story.md", bytes);
        world.engine().run_file("story.md").expect("it runs");
        assert_eq!(world.take_screen(), "one\ntwo €\n");
    }
}

#[test]
fn a_message_points_at_the_same_place() {
    for bytes in variants("// é\nx := \"é€\" ::> missing;\n") {
        let world = World::default();
        world.save("script.tbl", bytes);
        let error = world.engine().run_file("script.tbl").expect_err("a name is unknown");
        assert_eq!((error.messages()[0].line, error.messages()[0].column), (Some(2), Some(15)));
    }
}
