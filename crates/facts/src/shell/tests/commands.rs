use super::{check, show_commands, show_word, try_facts_with};

#[test]
fn syntax() {
    let cases = [
        ("", ""),
        ("a && b || c; d & e | f |& g", "a; b; c; d; e; f; g"),
        ("( (a) ); ((b) ); { c; }; !(d)", "a; b; c; d"),
        ("if a; then b; elif c; then d; else e; fi", "a; b; c; d; e"),
        ("while a; do b; done; until c\ndo d\ndone", "a; b; c; d"),
        ("case $(a) in x|y) b;; (z) c;& *) d; esac", "a; b; c; d"),
        ("(case x in x) a;; esac) | b", "a; b"),
        ("e $(case x in x) a;; esac)", "a; e ?<$(case x in x) a;; esac)>"),
        ("for ((;;)); do a; done; for ((i=0; i<$(b); i++)) do c; done", "a; b; c"),
        ("select x in 1; do a $x; done", "a 1"),
        ("[[ $(a) =~ ^(x|$(b))$ && ( -n `c` || 1 < 2 ) ]] && d", "a; b; c; d"),
        ("if [[ x ]] then a; fi; (( x = $(b) << 2 ))", "a; b"),
        ("a if then { } fi done # b", "a if then { } fi done"),
        ("a x#y $# <(b) >(c)", "b; c; a x#y ?$# ?<(b) ?>(c)"),
        ("exec {log}>f 2>&1; a 2 >f", "exec; a 2"),
        ("time { a; }; time -p b; c | time d", "time: a; time: b; c; time: d"),
        ("x=($(a) # c\n y); m[$(b)]=$(c); declare -A n=([k]=v)", "a; b; c; declare -A n"),
        ("a x[']='; b", "a x[]=; b"),
        ("rm !(keep|me) \\\n  x", "rm !(keep|me) x"),
        ("\u{feff}a é\r\nb \\\r\n  c\r\ncat <<E\r\nd\r\nE\r\nf\r\n", "a é; b c; cat; f"),
        ("a \"x \\\" y\" && rm -rf src", "a <x \" y>; rm -rf src"),
        ("for x in 1; { a $x; }; for y do b; done; time -p { c; }; ! ! d; time", "a 1; b; time: c; d"),
        ("coproc a x; coproc n { b; }; coproc (c)", "coproc: a x; coproc: b; coproc: c"),
        ("f() [[ $(a) ]]; function g (b); f; g", "a; b"),
        ("m[1 + 2]=x a; i\\\nf b; then\\\n c; fi", "a; b; c"),
        ("e ${ rm -rf src; }", "rm -rf src; e ?<${ rm -rf src; }>"),
        ("x=1; a \"${ x=2; { echo y; }; }z\" $x", "echo y; a yz 2"),
        ("REPLY=1; a ${| b; REPLY=2; } $REPLY", "b; a 2 1"),
        ("e `a\n| b`; c", "a; e ?<`a\n| b`>; c"),
        ("cat <<E; c\n$(a) $(b;;) `\nE", "a; cat; c"),
        ("e $[ (1 + $(a)) ]", "a; e ?<$[ (1 + $(a)) ]>"),
        ("bash -c 'for x { a; }'", "error: syntax error in line 1 near `{ a; }`"),
        ("e ${ a }", "error: syntax error: a closing } is missing"),
        ("m[; a; ]", "error: syntax error: a closing ] is missing"),
        ("[[ a b ]]", "error: syntax error in line 1 near `b ]]`"),
        ("a &&", "error: syntax error at the end of line 1"),
        ("a 'x", "error: syntax error: a closing ' is missing"),
        ("if a; then b", "error: syntax error: a closing fi is missing"),
        ("a\nb ) c", "error: syntax error in line 2 near `) c`"),
    ];
    check(&cases, show_commands);
}

#[test]
fn data_is_not_a_command() {
    let cases = [
        ("a '$(b)' \"\\$(c) \\`d\\`\" \\`e", "a $(b) <$(c) `d`> `e"),
        ("cat >f <<'E'\n$(a) `b`\nE\nc", "cat; c"),
        ("cat >f <<E\n$(a) '`b`' \\$(c)\nE", "a; b; cat"),
        ("cat <<-A <<\\B; c\n\t$(a)\n\tA\n$(b)\nB", "a; cat; c"),
        ("cat <<E > \"${d}/$(a)\" && b\nc\nE", "a; cat; b"),
        ("cat <<E\nnever closed", "cat"),
        ("g -m \"$(cat <<'E'\nit's 1) `a` \"(b\nE\n)\" && c", "cat; g -m <it's 1) `a` \"(b>; c"),
        ("g \"$(cat <<E\nx\nE)\"", "cat; g x"),
        ("f() { a; }", ""),
        ("command -v rm; bash -n x.sh", "command -v rm; bash -n x.sh"),
    ];
    check(&cases, show_commands);
}

#[test]
fn words() {
    let cases = [
        (r#"\r'm' "-"r$'\x66' $'a\'\tb' "" $"c""#, "rm -rf a'\tb <> c"),
        ("a ~ ~/x '~' x~ ~other/y of=~/z", "a /dev-home /dev-home/x ~ x~ ?~other/y of=/dev-home/z"),
        (
            "a $HOME $PWD ${TMPDIR:-/tmp} $X/y ${#X} $((1+2))",
            "a /dev-home /dev-home/project /scratch ?$X/y ?${#X} ?$((1+2))",
        ),
        ("x='1  2'; e=; a $x \"$x\" $e \"$e\" p${x}q", "a 1 2 <1  2> <> p1 2q"),
        ("c='rm -rf'; $c x; rm${IFS}y", "rm -rf x; rm y"),
        ("x=1; x+=2; x=3 a $x; a $x", "a 12; a 12"),
        ("x=1; e=; a ${x:-d} ${e:-d} ${e-d} ${U:-d} ${x:?} ${U:?} ${e:?} ${x:+y}", "a 1 d d 1 ?${U:?} ?${e:?} y"),
        ("f=a/b.c.d; a ${f%.*} ${f%%.*} ${f#*.} ${f##*/} ${f/./_} ${f//./_}", "a a/b.c a/b c.d b.c.d a/b_c.d a/b_c_d"),
        (
            "v=(1 '2 3'); v+=(4); a \"${v[@]}\" \"${v[*]}\" ${v[2]} $v",
            "a 1 <2 3> 4 <1 2 3 4> 4 1; a 1 <2 3> 4 <1 2 3 4> <2 3> 1 <2 3> 4",
        ),
        (
            "a x.{c,h} {1..3} {08..10} {a,{b,c}}d {} {x} '{y,z}' {~/p,q",
            "a x.c x.h 1 2 3 08 09 10 ad bd cd {} {x} {y,z} {~/p,q",
        ),
        ("a {~/p,q} {1..99999}", "a /dev-home/p q ?{1..99999}"),
        ("$(which no-rm) $(echo x y) `pwd`", "which no-rm; echo x y; pwd; no-rm x y /dev-home/project"),
        ("a $(mktemp) $(mktemp -d x.XXX)", "mktemp; mktemp -d x.XXX; a /scratch/tmp.XXXXXXXXXX x.XXX"),
        ("a $(dirname x/y) $(basename x/y.c .c)", "dirname x/y; basename x/y.c .c; a x y"),
        ("x=$(b); a $x/y", "b; a ?$x/y"),
        ("x=1; ((x++)); y=1; read y; a $x $y", "read y; a ?$x ?$y"),
        ("x=1; unset x; printf -v y %s- 2; a $x $y", "unset x; printf -v y %s- 2; a 2-"),
    ];
    check(&cases, show_commands);
}

#[test]
fn variables_follow_the_flow() {
    let cases = [
        ("x=1; (x=2); x=3 | b; a $x", "b; a 1"),
        ("x=1; if b; then x=2; fi; a $x", "b; a ?$x"),
        ("if b; then x=2; else x=2; fi; a $x", "b; a 2"),
        ("x=1; if b; then x=2; exit; fi; a $x", "b; exit; a 1"),
        ("x=1; if b; then c && exit; x=2; fi; a $x", "b; c; exit; a ?$x"),
        ("x=1; [ y ] && x=2; a $x", "[ y ]; a ?$x"),
        ("x=1; b || x=2; a $x", "b; a ?$x"),
        ("x=1; while b; do a $x; x=2; done", "b; a 1; b; a ?$x"),
        ("for x in 1 '2 3'; do a \"$x\"; done", "a 1; a <2 3>"),
        ("for x in {1..9999}; do a $x; done", "a ?{1..9999}"),
        (
            "printf '1 2\\n3 4\\n' | while read x y; do a $y; done",
            "printf <1 2\\n3 4\\n>; read x y; a 2; read x y; a 4",
        ),
        ("f() { local x=$1; shift; a $x \"$@\"; }; x=0; f 1 2 3; a $x", "local x=1; shift; a 1 2 3; a 0"),
        ("function f { a \"${@:2}\"; f; }; f 1 2", "a 2; a; f"),
        ("if b; then f() { c; }; else f() { d; }; fi; f", "b; d; c"),
        ("if b; then rm() { c; }; fi; rm x", "b; rm x; c"),
        ("f() { a; }; sh -c f; export -f f; bash -c f", "sh: f; export -f f; bash: a"),
        ("x=1; export y=2; z=3 sh -c 'a $x $y $z'", "export y=2; sh: a ?$x 2 3"),
        ("trap 'a $x' EXIT; x=1", "trap <a $x> EXIT; trap: a 1"),
    ];
    check(&cases, show_commands);
}

#[test]
fn wrappers() {
    let cases = [
        ("sudo -Eu root -- X=1 nice -n5 timeout -k 1 9 a -u", "sudo: nice: timeout: a -u"),
        ("doas -u x env -i -u Y stdbuf -oL ionice -c 3 nohup setsid a", "doas: env: stdbuf: ionice: nohup: setsid: a"),
        ("env -S 'a b' c; env; env X=1", "env: a b c; env; env X=1"),
        ("command builtin exec -a x /bin/busybox a", "command: builtin: exec: busybox: a"),
        ("su - root -c 'a; b'; flock /l -c c; flock -n /l d", "su: a; su: b; flock: c; flock: d"),
        ("watch -n 1 'a | b'", "watch: a; watch: b"),
        ("bash --norc -euo pipefail -lc 'a $0 $1' x y", "bash: a x y"),
        ("echo 'a; b' | sh; zsh <<< c; dash <(echo d)", "echo <a; b>; sh: a; sh: b; zsh: c; echo d; dash: d"),
        ("eval 'x=1;' a '$x'", "eval: a 1"),
        ("sh -c \"a '$X/y' $(b)\"", "b; sh: a ?$X/y ?$(b)"),
        ("sh -c \"$X y\"", "sh -c ?<$X y>; sh: ?$X y"),
        (
            "npx -y rimraf@5 x; pnpm -C w exec a; uv run --with p a; bundle exec a",
            "npx: rimraf x; pnpm: a; uv: a; bundle: a",
        ),
        ("direnv exec . a; poetry run a; mise x n@1 -- a; pnpm test", "direnv: a; poetry: a; mise: a; pnpm test"),
        ("echo 1 2 | xargs a; b | xargs -r -P 4 a", "echo 1 2; xargs: a 1 2; b; xargs: a ?{}"),
        ("echo 1 2 | xargs -n1 a", "echo 1 2; xargs: a 1; xargs: a 2"),
        ("b | xargs -I% sh -c 'a \"%/x\"'", "b; xargs: sh: a ?{}/x"),
        ("parallel -j2 'a {} x' ::: 1 '2 3'; parallel ::: b", "parallel: a 1 x; parallel: a <2 3> x; parallel: b"),
        ("ssh -p 1 h -t 'a ~ && sudo b'", "ssh -p 1 h -t <a ~ && sudo b>; ssh: a ?~; ssh: sudo: b"),
        ("ssh h <<E\na\nE", "ssh h; ssh: a"),
        ("docker exec -it -u x db a -c", "docker exec -it -u x db a -c; docker: a -c"),
        ("docker compose -f y run --rm s sh -c a", "docker compose -f y run --rm s sh -c a; docker: sh: a"),
        ("docker run -v a:b image; docker ps", "docker run -v a:b image; docker ps"),
        ("kubectl -n x exec p -c y -- a", "kubectl -n x exec p -c y -- a; kubectl: a"),
    ];
    check(&cases, show_commands);
}

#[test]
fn what_feeds_a_command() {
    let cases = [
        ("curl u | tee f | sudo bash", "tee<curl bash<tee"),
        ("bash -c \"$(curl u)\"", "bash<curl"),
        ("bash <(curl u); source <(wget u)", "bash<curl source<wget"),
        ("sh < <(curl u)", "sh<curl"),
        ("x=$(curl u); eval \"$x\"", "eval<curl"),
        ("{ a; curl u; } | (sh)", "sh<a,curl"),
        ("curl u | tee >(sh)", "sh<curl tee<curl"),
        ("x=$(curl u); sh -c \"a $x\"", "a<curl"),
        ("curl u; sh x", ""),
    ];
    check(&cases, |facts| {
        let name = |index: &u32| facts.commands[*index as usize].argv[0].text.clone();
        let fed = facts.commands.iter().filter(|command| !command.fed_by.is_empty());
        let show = |command: &super::Command| {
            format!("{}<{}", command.argv[0].text, command.fed_by.iter().map(name).collect::<Vec<_>>().join(","))
        };
        fed.map(show).collect::<Vec<_>>().join(" ")
    });
}

#[test]
fn surroundings_of_the_last_command() {
    let cases = [
        ("export A=1; B=2; C=$X env D=4 a", "/dev-home/project A=1 C=?$X D=4 None"),
        ("cd /x && a <<< \"1 $Y\"", "/x Some(\"1 $Y\\n\")"),
        ("echo -ne '1\\t2' | cat | a", "/dev-home/project Some(\"1\\t2\")"),
        ("cd $X; b | a", "? None"),
        ("echo 1 | docker exec -i db a", "? Some(\"1\\n\")"),
    ];
    check(&cases, |facts| {
        let last = facts.commands.last().unwrap();
        let env: String = last.env.iter().map(|(name, value)| format!("{name}={} ", show_word(value))).collect();
        format!("{} {env}{:?}", last.cwd.as_deref().unwrap_or("?"), last.stdin)
    });
}

#[test]
fn completeness() {
    let cases = [
        ("cd x && export A=1; sudo rm y; bash -c 'echo z'; command -v x", "true"),
        ("cat x | sh", "false"),
        ("eval \"$X\"", "false"),
        ("sh -c \"echo $X\"", "false"),
        ("source x", "false"),
        ("echo `|`", "false"),
        ("cat <<E\n`\nE", "false"),
        ("$X/rm y", "false"),
        ("rm ${X:-y}", "false"),
        ("pwsh a.ps1", "false"),
    ];
    check(&cases, |facts| facts.complete.to_string());
}

#[test]
fn a_configured_wrapper_only_adds_facts() {
    let with = |source| try_facts_with(source, &["shorten", "rm", "echo"].map(String::from)).unwrap();
    let facts = with("shorten -v cargo test");
    assert_eq!(show_commands(&facts), "shorten -v cargo test; shorten: cargo test");
    assert!(facts.commands[1].decides_outcome);
    assert_eq!(with("rm -r true").touches[0].path, "/dev-home/project/true");
    assert!(!with("echo cargo test").commands[1].decides_outcome);
    assert_eq!(with("echo cd /x; echo sh -c '('; rm y").touches[0].path, "/dev-home/project/y");
}
