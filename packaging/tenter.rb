class Tenter < Formula
  desc "@SUMMARY@"
  version "@VERSION@"
  license any_of: [@LICENCES@]

  @DOWNLOADS@

  def install
    bin.install "tenter"
    man1.install "tenter.1"
    bash_completion.install "completions/tenter.bash" => "tenter"
    zsh_completion.install "completions/_tenter"
    fish_completion.install "completions/tenter.fish"
    doc.install "docs", "licences"
  end

  test do
    assert_match "secrets.env-file", shell_output("#{bin}/tenter check --read .env", 1)
  end
end
