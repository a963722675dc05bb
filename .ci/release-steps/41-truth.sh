# The guards' answers and `tenter undo`, against what random commands really lose.
TENTER_TEST_PAIRS=2000 cargo test --locked -p tenter --test binary loss::truth -- --nocapture
