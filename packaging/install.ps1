# Installs or upgrades tenter @VERSION@ for this account, on Windows. It changes no other file.
#   TENTER_DOWNLOAD_URL   the folder that holds the release's archives
#   TENTER_INSTALL_DIR    where the binary goes [default: ~\.local\bin]

# One block, so that Invoke-Expression leaves nothing in the caller's session, and a download that breaks off runs nothing.
& {
    $ErrorActionPreference = 'Stop'
    # Windows PowerShell downloads many times more slowly while it draws a progress bar.
    $ProgressPreference = 'SilentlyContinue'

    $version = '@VERSION@'
    $usualAddress = '@ADDRESS@'
    $checksums = '@CHECKSUMS@'

    if ($env:OS -ne 'Windows_NT') { throw 'This installer is for Windows; use install.sh.' }
    $address = if ($env:TENTER_DOWNLOAD_URL) { $env:TENTER_DOWNLOAD_URL.TrimEnd('/') } else { $usualAddress }
    if (-not $address) { throw "Set TENTER_DOWNLOAD_URL to the folder that holds the release's archives." }
    $folder = if ($env:TENTER_INSTALL_DIR) { $env:TENTER_INSTALL_DIR } else { [IO.Path]::Combine($HOME, '.local', 'bin') }
    $folder = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($folder)
    $name = "tenter-$version-x86_64-pc-windows-gnu"
    $expected = $checksums -split '\r?\n' | Where-Object { $_.EndsWith(" $name.zip") }
    if (-not $expected) { throw "This release has no $name.zip." }

    $download = (Invoke-WebRequest -UseBasicParsing -Uri "$address/$name.zip").RawContentStream
    $download.Position = 0
    if ((Get-FileHash -Algorithm SHA256 -InputStream $download).Hash -ne $expected.Split(' ')[0]) {
        throw "$name.zip has the wrong checksum, so nothing was installed."
    }

    # These calls take a path as it is, where many cmdlets would take its brackets for a pattern.
    Add-Type -AssemblyName System.IO.Compression, System.IO.Compression.FileSystem
    $binary = [IO.Path]::Combine([IO.Directory]::CreateDirectory($folder).FullName, 'tenter.exe')
    $entry = [IO.Compression.ZipArchive]::new($download).GetEntry("$name/tenter.exe")
    [IO.Compression.ZipFileExtensions]::ExtractToFile($entry, "$binary.new", $true)
    # Windows can rename a program that is running, and cannot replace it.
    $old = [IO.Path]::ChangeExtension($binary, 'old')
    if ([IO.File]::Exists($binary)) {
        [IO.File]::Delete($old)
        [IO.File]::Move($binary, $old)
    }
    [IO.File]::Move("$binary.new", $binary)
    Remove-Item -LiteralPath $old -ErrorAction Ignore

    "Installed tenter $version as $binary."
    if ((Get-Command tenter -ErrorAction Ignore).Source -ne $binary) {
        "Put $folder at the start of Path, under 'Edit environment variables for your account'."
    }
    'To guard a project, run there: tenter init; tenter install'
}
