version: 1
builder:
  configs:
    # The package's program needs C libraries that the index's builders lack, so they build the libraries alone. Untried.
    - platform: ios
      scheme: HangarApple
      documentation_targets: [HangarMonitor, HangarUpload, HangarKit, HangarImages, HangarLifecycle, HangarTesting, HangarApple]
    - platform: macos-xcodebuild
      scheme: HangarApple
    - platform: macos-spm
      target: HangarApple
    - platform: linux
      target: HangarApple
