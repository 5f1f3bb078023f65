//! Mermaid's syntax is read as Mermaid reads it, or refused with the cause. What each text means to
//! Mermaid was checked with its own parser, version 11.17.

use dungeon_core::flow::{Chart, Flow};

/// The rooms with their details, then the links.
fn meaning(chart: &Chart) -> String {
    let mut parts = Vec::new();
    for room in &chart.rooms {
        parts.push(format!("{}[{}]", room.name, room.details().join(", ")).replace("[]", ""));
    }
    for link in &chart.links {
        let line = match link.style.to_string().as_str() {
            "---" => "-".into(),
            "-->" => ">".into(),
            "-.-" => ".".into(),
            other => other.trim_start_matches("---").replace('"', ""),
        };
        parts.push(format!("{}{line}{}", chart.rooms[link.from].name, chart.rooms[link.to].name));
    }
    parts.join(" ")
}

fn read(text: &str) -> Chart {
    let mut charts = Flow::read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(charts.len(), 1, "{text}");
    charts.remove(0)
}

fn assert_reads(text: &str, wanted: &str) {
    let chart = read(&format!("flowchart LR\n{text}"));
    assert_eq!(meaning(&chart), wanted, "{text}");
    assert!(chart.warnings.is_empty(), "{text}: {:?}", chart.warnings);
}

#[test]
fn every_shape_holds_details() {
    let shapes = r"[_] (_) ([_]) [[_]] [(_)] ((_)) (((_))) >_] {_} {{_}} [/_/] [\_\] [/_\] [\_/]";
    for shape in shapes.split(' ') {
        for label in ["shop/inn, x3", "\"shop/inn, x3\"", "\"`shop/inn,\nx3`\"", "shop/inn,<br/>x3"]
        {
            assert_reads(&format!("a{} --- b", shape.replace('_', label)), "a[shop/inn, x3] b a-b");
        }
    }
    for properties in [
        "@{ shape: diamond, label: \"shop/inn, x3\" }",
        "@{ label: 'shop/inn, x3', shape: circle }",
        "@{\n  shape: circle\n  label: shop/inn, x3\n}",
        "[shop/inn, x3]:::hot@{ shape: circle }",
        "(-shop/inn, x3-)",
    ] {
        assert_reads(&format!("a{properties} --- b"), "a[shop/inn, x3] b a-b");
    }
}

#[test]
fn a_quoted_label_may_hold_any_text() {
    for tag in ["Hall (big)", "Guards; two", "2nd hall", "a]b", "a|b", "a --- b", "Room 3"] {
        assert_reads(&format!("a[\"{tag}\"] --- b"), &format!("a[{tag}] b a-b"));
    }
    assert_reads("a[大厅（东）] --- b", "a[大厅(东)] b a-b");
}

#[test]
fn every_link_has_its_meaning() {
    for (links, wanted) in [
        (&["----", "===", "<-->", "<==>", "e1@---", "---\n", "\n%% note\n---"][..], "a b a-b"),
        (&["--->", "==>", "e1@-->"], "a b a>b"),
        (&["-.-", "-..-", "<-.->"], "a b a.b"),
        (&["---|k|", "=== |\"k\"|", "-- k ---", "== k ===", "<-- \"k\" -->"], "a b a|k|b"),
        (&["~~~", "~~~~|k|"], "a b"),
    ] {
        for link in links {
            assert_reads(&format!("a {link} b"), wanted);
        }
    }
}

#[test]
fn styling_is_skipped() {
    for styling in [
        "%%{\ninit: {\"theme\": \"dark\"}\n}%%",
        "accDescr {\nc --- d\n}",
        "accTitle: Keep; c --- d",
        "click a \"https://example.com/a;b --- c\"",
        "e1@{ animate: true }",
        "subgraph keep[\"Keep; (old)\"]\ndirection TB\na\nend",
        "classDef hot fill:#f00;class a,b hot",
    ] {
        assert_reads(&format!("a e1@--- b\n{styling}\nb --- z"), "a b z a-b b-z");
    }
    for heading in ["graph >\n", "graph v\n", "flowchart-elk TD\n", "%%{init: {}}%%\ngraph TD;"] {
        assert_eq!(meaning(&read(&format!("{heading}a --- b"))), "a b a-b");
    }
}

#[test]
fn what_has_no_meaning_as_a_level_is_refused_with_the_cause() {
    let details = "fight x3,fight 3x,fight X2-4,fight*3,shop 50%,hub size 9,vault key gold,\
                   key gold x3,key a key b,size 5 x3,fight; loot,2-4,\"9x9\",fight<br>x3";
    for label in details.split(',') {
        let error = Flow::read(&format!("a[{label}]")).unwrap_err().to_string();
        assert!(error.contains("put commas between details"), "{label}: {error}");
    }
    for (text, wanted) in [
        (
            "a --- keep\nsubgraph keep [The keep]\nb\nend",
            "line 1, column 7: \"keep\" is a subgraph",
        ),
        ("a---orc", "column 5: Mermaid takes an o or x"),
        ("a --x b", "a circle or a cross"),
        ("a o--o b", "a circle or a cross"),
        ("a&b --- c", "column 2: Mermaid takes a&b for one name"),
        ("a.1 --- b", "A name has only letters"),
        ("a[<b>shop</b>]", "column 3: a label holds tags and keys"),
        ("a[\"`**shop**`\"]", "remove this markup"),
        ("a[\"no #35; 1\"]", "remove this markup"),
        ("a@{ label: fight, x3 }", "quotes round a label that has commas"),
        ("direction TB; a --- b", "skips the whole line"),
        ("class room --- b", "write class_room"),
        ("%%{ init\na --- b", "directive is not closed"),
        ("a[x2 --- b\nc[shop]", "line 1, column 2: the brackets after \"a\""),
        ("a <-- b", "arrows point to the right"),
        ("a ---\n", "line 1, column 6: a room's name is missing"),
    ] {
        let error = Flow::read(text).unwrap_err().to_string();
        assert!(error.contains(wanted), "{text}: {error}");
    }
}

#[test]
fn what_github_would_not_draw_is_read_with_a_warning() {
    for (text, wanted, cause) in [
        ("a --- end", "a end a-end", "column 7: Mermaid on GitHub"),
        ("a --- graph-1", "a graph-1 a-graph-1", "keywords"),
        ("a --- b %% note", "a b a-b", "comment on a line of its own"),
        ("a[Hall (big)]", "a[Hall (big)]", "quotes round the whole label"),
        ("a [shop]", "a[shop]", "right after the name"),
        ("a[]", "a", "empty"),
        ("a\u{ff3b}shop\u{ff3d}", "a[shop]", "only within a label"),
        ("a --- 😀", "a 😀 a-😀", "only within a label"),
        ("a[shop]; a[x2]", "a[shop, x2]", "last label"),
        ("a &b", "a b", "spaces round the &"),
        ("subgraph s\na", "a", "close the subgraph"),
        ("Flowchart lr\na", "a", "write the heading"),
    ] {
        let chart = read(text);
        assert_eq!(meaning(&chart), wanted, "{text}");
        assert!(matches!(&chart.warnings[..], [only] if only.contains(cause)), "{text}: {chart:?}");
    }
}

#[test]
fn a_kept_misreading_is_the_old_one_and_names_its_cause() {
    for (middle, wanted, cause) in [
        ("--- a[fight x3] ---", "a[fight x3]", "put commas between details"),
        ("--- a[\\trap\\] ---", "a[\\trap\\]", "finds a[\\trap\\] where Mermaid finds a[trap]"),
        ("--- a[\"`inn`\"] ---", "a[`inn`]", "where Mermaid finds a[inn]"),
        ("--- a[<b>inn</b>] ---", "a[<b>inn</b>]", "markup"),
        ("--- a\nsubgraph a\nend\na ---", "a", "is a subgraph"),
        ("--- a[switch tide) ---", "a[switch tide]", "not closed"),
        ("---orc ---", "orc", "a circle or a cross"),
    ] {
        let text = format!("entrance {middle} boss");
        let flow = Flow::keeping_misreadings(&text, &[]).unwrap();
        let chart = &flow.charts()[0];
        assert!(meaning(chart).starts_with(&format!("entrance {wanted} boss ")), "{chart:?}");
        assert!(matches!(&chart.warnings[..], [only] if only.contains(cause)), "{chart:?}");
    }
}

#[test]
fn text_that_was_refused_or_read_right_has_one_reading() {
    for middle in ["a[fight, x3]", "a[/trap/]", "a[\"2nd hall\"]", "a[x3 fight]", "a --x b"] {
        let text = format!("entrance --- {middle} --- boss");
        assert_eq!(Flow::keeping_misreadings(&text, &[]), Flow::new(&text), "{text}");
    }
}
