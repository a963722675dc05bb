//! Words that say little about what a text is about. They are written as they are after folding.

/// Never searched: English, then the commonest of French, German, Spanish, Portuguese, Italian and Russian.
pub const STOP_WORDS: &str = "\
    about above after again all also am an and any anything are aren as at be because been before being below between \
    both but by can cannot could couldn did didn do does doesn doing don done down during each else etc even ever \
    every everything few for from further had has have having he hello her here hers hey hi him his how if in into is \
    isn it its itself just let ll may me might more most much must my no nor not nothing now of off ok okay on once \
    only onto or other our ours out over own per please re really same shall she should shouldn so some something \
    still such sure than thank thanks that the their them then there these they this those through to too under until \
    up us ve very via was wasn we were what when where whether which while who whom whose why will with within without \
    won would yeah yes yet you your yours \
    au aux avec ce ces cette comment dans de des du elle en est et faire il je la le les mais ne nous ou par pas pour \
    qu que quel quelle qui quoi sont sur un une vous \
    auf aus bei bitte das dem den der die ein eine einen es fur ich im ist mit nicht oder sich sie sind und von wie \
    wir wird zu zum \
    al como con cual del el esta este las lo los para pero por se su una \
    ao com da dos em na nao os um uma che della di gli non \
    где для до если из или как мы на не но он от по что это";

/// These help to rank, but nearly every request has some, so they never make a note relevant.
pub const WEAK_WORDS: &str = "\
    add ahead always another answer ask back bad best better big bug call change check code come continue create \
    current day different easy end error example explain fact file find fine first fix function get give go going good \
    great help idea implement issue keep know last like line list little long look lot made make many mean need never \
    new next nice note old one part people place problem project put question quick read remember remove right run \
    said say see seem set short show simple small start stuff take tell thing think three time today tomorrow try two \
    update use want way week well work write wrong year yesterday";

/// Chinese particles, pronouns and question words, at which a run of characters is cut.
pub const STOP_CHARACTERS: &str = "的了是吗呢吧啊我你他她它们这那怎么什哪请把和在很都也";

/// Pairs of characters that are as common as [`WEAK_WORDS`].
pub const WEAK_PAIRS: &str = "如何 一个 一下 可以 需要 使用 今天 明天 问题 应该 没有 今日 明日 方法";
