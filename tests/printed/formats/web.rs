//! Web pages.

use crate::support::{Document, assert_all, check, run_among};

const COIN: &str = "<table><tr><th>d2<th>Side<tr><td>1<td>a<tr><td>2<td>b</table>";

#[track_caller]
fn assert_pages(cases: &[(&str, &str)]) {
    let summary = |html: &str| match check("p.html", html).first() {
        Some(message) if message.text.contains("has no table") => "none".to_owned(),
        _ => Document::file("p.html", html).summary(),
    };
    assert_all(summary, cases);
}

#[test]
fn tables_are_read_as_a_browser_shows_them() {
    assert_pages(&[
        (COIN, "a=1/2 b=1/2"),
        (
            "<TABLE><TR><TD><B>d4</B><TD><B>X</B><TR><TD>1&ndash;3<TD>a &amp;\n <i>b</i><TR><TD>4<TD>c</TABLE>",
            "a & b=3/4 c=1/4",
        ),
        (
            "<table><tr><th>d2<th>X<tr><td>1<td>{d6} *a* [[d4]]<tr><td>2<td>3<sup>1</sup></table>",
            "{d6} *a* [[d4]]=1/2 3¹=1/2",
        ),
        (
            "<table><tr><th colspan=2>Hats<tr><th>d2<th>X<tfoot><tr><td>n<td>b<tbody><tr><td>1<td>a<tr><td>2<td>b</table>",
            "a=1/2 b=1/2",
        ),
        (
            "<table><tr><th>d4<th>X<tr><td>1-3<td>a</table><table><tr><th>d4<th>X<tr><td>4<td>b</table>",
            "a=3/4 b=1/4",
        ),
    ]);
    let pictures = "<table><tr><th>d2<th>X<tr><td>1<td><img alt=a><tr><td>2<td><img src=b.png></table>";
    let (_, shown, told) = run_among(&[("p.html", pictures)], &["roll", "--rolls=1,2", "p.html", "p", "p"]);
    assert!(shown == "a\n" && told.contains("is a picture"), "{shown}{told}");
    let spans = "<h1>T</h1><table><tr><th>d3<th>A<th>B<tr><td>1<td rowspan=2>x<td>y<tr><td>2<td>z<tr><td>3<td colspan=2>w</table>";
    let rolled =
        run_among(&[("p.htm", spans)], &["roll", "--rolls=2,2,3", "p.htm", "t().a", "t().b", "t().b"]);
    assert_eq!(rolled.1, "x\nz\nw\n");
}

#[test]
fn tables_are_named_by_the_titles_over_them() {
    let rows = "<tr><th>d2<th>X<tr><td>1<td>a<tr><td>2<td>b";
    let html = format!(
        "<h1>Site</h1><div class=page-title>Fens</div><aside><h2>Links</h2></aside>{COIN}\
         <div id=tab-2 style=display:none><table><tr><th colspan=2>1st level{rows}<tr><th colspan=2>Hats{rows}</table></div>\
         <p><b>Coats</b><table>{rows}</table><p>Roll d4: 1-2 is bad, and 3-4 is good."
    );
    assert_eq!(Document::file("p.html", html).names(), ["fens", "table-1st-level", "hats", "coats"]);
}

#[test]
fn lists_and_numbered_lines_need_a_die() {
    assert_pages(&[
        ("<h2>d2 Hats</h2><ul><li>a<li>b</ul>", "a=1/2 b=1/2"),
        ("<p><b>Hats (2d2)</b><ol start=2><li>a<li>b<li>c</ol>", "a=1/4 b=1/2 c=1/4"),
        ("<p>d4 Hats<ul><li>1-3: a<li>4: b</ul>", "a=3/4 b=1/4"),
        ("<h2>d3 Hats</h2><ol><li>a<li>b</ol><img src=x><ol start=3><li>c</ol>", "a=1/3 b=1/3 c=1/3"),
        ("<div>d4 Hats<br>1-3. a<br>4. b<br><br>Thanks for reading.</div>", "a=3/4 b=1/4"),
        ("<p>d4 Hats: 1-2 a 3 b 4 c</p>", "a=1/2 b=1/4 c=1/4"),
        ("<h2>d6 Hats</h2><ol><li>a<li>b<li>c</ol>", "!has 3 items"),
        ("<p><b>d3 Hats</b><br>a<br>b<br>c</p>", "a=1/3 b=1/3 c=1/3"),
        ("<h1>d2 Hats</h1><ul><li><a href=x>Like</a><li><a href=y>Mail</a></ul>", ""),
        ("<h2>Hats</h2><ul><li>a<li>b</ul>", "none"),
    ]);
}

#[test]
fn menus_scripts_hidden_things_and_layout_are_not_results() {
    assert_pages(&[
        (
            "<h1>d2 Hats</h1><nav><ul><li>Home<li>About</ul></nav><ol><li>a<li hidden>x<li>b<script>'<li>y'</script></ol>",
            "a=1/2 b=1/2",
        ),
        (
            "<h1>d2 Hats</h1><ol><li>a<span style='display: none'>x</span><li>b<style>li{}</style></ol>",
            "a=1/2 b=1/2",
        ),
        (&format!("<table><tr><td>Site<td>Logo<tr><td><a href=x>Home</a><td>{COIN}</table>"), "a=1/2 b=1/2"),
        (&format!("<!-- {COIN} --><template>{COIN}</template><script>'{COIN}'</script>"), "none"),
        ("<table><tr><th>Menu<tr><td><a href=a>Home</a><tr><td><a href=b>About</a></table>", "none"),
    ]);
}

#[test]
fn depth_and_merged_cells_have_limits() {
    let deep = |tag: &str, depth: usize| tag.repeat(depth) + COIN;
    assert_pages(&[(&deep("<div>", 190), "a=1/2 b=1/2"), (&deep("<font>", 5000), "a=1/2 b=1/2")]);
    assert!(check("p.html", &deep("<div>", 5000))[0].text.contains("limit of 200"));
    let wide = format!("<table><tr><th>d6<th>X{}</table>", "<tr><td>1<td colspan=1000>a".repeat(200));
    assert!(check("p.html", &wide)[0].text.contains("limit of 100,000"));
}

#[test]
fn pages_in_a_folder_are_quiet_and_take_no_name_from_a_note() {
    let (page, copy) = (
        format!("<h1>Hats</h1>{COIN}<h1>Coins</h1>{COIN}<h1>d6 Odd</h1><ol><li>a<li>b</ol>"),
        format!("<h1>Copy</h1>{COIN}"),
    );
    let files = [
        ("v/notes.md", "# Hats\nT d2|Hat / 1|cap / 2|hood"),
        ("v/post.html", &page),
        ("v/site/notes/index.html", &copy),
        ("v/app.html", "<script>let a</script>"),
    ];
    assert_eq!(
        run_among(&files, &["roll", "--rolls=1,2,1", "v", "hats", "coins", "post:hats"]),
        (0, "cap\nb\na\n".to_owned(), String::new())
    );
    assert_eq!(run_among(&files, &["check", "--strict", "v"]).0, 0);
    let (_, listed, told) = run_among(&files, &["list", "v"]);
    assert!(!listed.contains("copy") && !told.contains("warning"), "{listed}{told}");
    assert!(run_among(&files, &["roll", "v/app.html"]).2.contains("has no table"));
    let names: Vec<String> = (0..21).map(|number| format!("v/site/{number}.html")).collect();
    let mut site: Vec<(&str, &str)> = names.iter().map(|name| (name.as_str(), COIN)).collect();
    site.push(files[0]);
    let listed = |folder| run_among(&site, &["list", "--format=json", folder]).1.lines().count();
    assert_eq!([listed("v"), listed("v/site")], [1, 21]);
}
