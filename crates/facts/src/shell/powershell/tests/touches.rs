use super::{check, try_facts};
use crate::shell::tests::show_touches;

#[test]
fn a_path_is_worked_out_however_it_is_built() {
    let cases = [
        (r"rm -Recurse .\src\api\", "D:src/api"),
        (r"gc $env:USERPROFILE\.ssh\id_rsa, ~\a, $HOME/b", "r:/dev-home/.ssh/id_rsa r:/dev-home/a r:/dev-home/b"),
        (
            r#"rm "$env:temp\a", (Join-Path $PWD 'b' c), ('{0}\d' -f 'e'), ('f' + '\g')"#,
            "d:/scratch/a d:b/c d:e/d d:f/g",
        ),
        (r"cd src; rm a; Push-Location ..\b; rm c; Pop-Location; rm d", "d:src/a d:b/c d:src/d"),
        (r"$d = 'a'; if ($x) { $d = 'b' }; rm $d\c", "d:a/c d:b/c"),
        (r"$d = @('a'); $d = $d + 'b', 'c'; $t = @{ K = 'e' }; rm $t.k, $t['K']", "d:e d:e"),
        (r"rm ('a.ts' -replace '\.ts$', '.js'), 'b.ts'.Replace('ts', 'js'), (Split-Path c\d\e)", "d:a.js d:b.js d:c/d"),
        (
            r"rm ([IO.Path]::Combine([IO.Path]::GetTempPath(), 'a')), (New-TemporaryFile)",
            "d:/scratch/a d:/scratch/tmpXXXXXX.tmp",
        ),
        (r"rm -r D:\a; rm -LiteralPath '\\?\D:\b'", "D:D:/a d:D:/b"),
        (r"rm Env:\A; rm HKCU:\Software\A; gc env:B", ""),
    ];
    check(&cases, show_touches);
}

#[test]
fn a_variable_holds_all_that_it_may_have_been_given() {
    let cases = [
        ("$a = @('a') + @('b'); $a += 'c'; rm $a", "d:a d:b d:c"),
        ("$a = @(); $a += 'a'; if ($x) { $a += 'b' }; rm $a", "d:a d:b"),
        ("$a = 'a'; $a += '.txt'; rm $a", "d:a.txt"),
        ("$a = [Collections.Generic.List[string]]::new(); $a.Add('a'); $a.Add('b'); rm $a", "d:a d:b"),
        ("$a = 'a', 'b'; rm $a[$i]; rm $a[-1]", "d:a d:b d:b"),
        ("$p = @{ Path = 'a' }; if ($x) { $p.Recurse = $true }; $p += @{ Force = $true }; rm @p", "D:a"),
        ("$a = 'a'; $b = 'b'; function f { $a = 'c'; $script:b = 'd' }; f; rm $a, $b", "d:a d:d"),
        ("function f { rm @args }; f -Recurse a", "D:a"),
        ("function f($Path, [switch]$Recurse) { rm @PSBoundParameters }; f a -Recurse", "D:a"),
        ("function f { param([Parameter(ValueFromPipeline)]$p) process { rm $p } }; 'a', 'b' | f", "d:a d:b"),
        (
            "'a, b'.Split(',') | % { rm $_.Trim() }; switch ('c', 'd') { default { rm \"$_.txt\" } }",
            "d:a d:b d:c.txt d:d.txt",
        ),
    ];
    check(&cases, show_touches);
}

#[test]
#[cfg(unix)]
fn a_listing_bounds_what_is_done_to_its_files() {
    let cases = [
        ("gci -Recurse -Filter '*.src' | Remove-Item -Force", "d:**/*.src"),
        ("gci a -Name | % { rm (Join-Path a $_) }; $f = gci b; cd c; $f | rm", "d:a/* d:b/*"),
        ("gci a -Force | gc; rm b\\* -Force", "r:a/* r:a/.* d:b/* d:b/.*"),
        ("gci -Force | ? { 'a', 'b' -contains $_.Name -or $_.Name.EndsWith('.log') } | rm", "d:a d:b d:*.log"),
        (r"(gci -r).Where({ $_.FullName -like '*\a\*' }) | rm", "d:**/a/*"),
        ("gci src | ri -Recurse", "D:src/*"),
        ("gci -r -Directory -Include bin, obj | % { rm $_.FullName -r }", "D:**/bin D:**/obj"),
        ("gci -r | ? { $_.Name -eq 'a' -or $_.Extension -in '.log', '.tmp' } | rm", "d:**/a d:**/*.log d:**/*.tmp"),
        (r"gci -r | ? Name -match '\.(log|tmp)$' | % Delete", "d:**/*.log d:**/*.tmp"),
        ("gci logs | ? { $_.Length -gt 1mb } | sort Name | select -First 3 | rm", "d:logs/*"),
        (r"foreach ($f in dir src\*.bak -r) { $f.Delete() }", "d:src/**/*.bak"),
        (r"rm src -Recurse -Include *.log", "D:src/**/*.log"),
        ("gci *.txt | Copy-Item -Destination b", "r:*.txt w=:b/*.txt"),
        ("gci -r | sls key", "R:"),
        ("gc list | rm", "r:list d:?$input"),
    ];
    check(&cases, show_touches);
}

#[test]
#[cfg(windows)]
fn a_dot_hides_no_file_from_a_listing() {
    check(&[("gci src | ri -Recurse", "D:src/* D:src/.*")], show_touches);
}

#[test]
fn a_write_replaces_adds_or_edits() {
    let cases = [
        ("p > a 2>> b *> $null", "w=:a w+:b"),
        ("'x' | Out-File a; Set-Content b x; ac c x; 'x' | tee d; clc e", "w=:a w=:b w+:c w=:d w=:e"),
        ("(gc a) -replace 'x', 'y' | Set-Content a", "r:a w:a"),
        ("$t = gc a -Raw; $t = $t.Replace('x', 'y'); [IO.File]::WriteAllText('a', $t)", "r:a w:a"),
        ("gc a > a; gc b | sls x | Out-File b", "r:a w=:a r:b w=:b"),
        ("rm a -WhatIf:$unknown; rm b -WhatIf:$true", "d:a"),
        ("[IO.File]::Copy('a', 'b'); [IO.StreamWriter]::new('c', $true); ${D:\\d} = 1", "r:a w:b w+:c w=:D:/d"),
        ("gc a; p | Set-Content a", "r:a w=:a"),
        ("ni a; ni b -Force; mkdir c; ni -Type Directory -Force -Path d -Name e", "w:a w=:b w:c w:d/e"),
        ("mv a b; mv c d -Force; ren e\\f g", "D:a W:b D:c W=:d D:e/f W:e/g"),
        ("if (-not (Test-Path a)) { cp b a }; if (Test-Path c) { cp b c }", "r:b w:a r:b w=:c"),
        ("rm -r a -WhatIf; Set-Content b x -wi", ""),
        ("cd src; [IO.Directory]::Delete('a', $true); (gi b).LastWriteTime = 1", "D:a w:src/b"),
        ("Set-Content a.ps1 'rm b'; .\\a.ps1", "w=:a.ps1 d:b"),
        ("Invoke-Command -ComputerName h { rm a }", ""),
    ];
    check(&cases, show_touches);
}

#[test]
fn the_text_of_a_write_is_known() {
    for script in ["Set-Content a -Value 'x', 'y'", "'x', 'y' > a", "@'\nx\ny\n'@ | Out-File a", "echo x y >> a"] {
        assert_eq!(try_facts(script).unwrap().touches[0].new_text.as_deref(), Some("x\ny\n"), "{script}");
    }
}
