// swift-tools-version:5.5
import PackageDescription

let package = Package(
    name: "StreamApp",
    platforms: [.iOS(.v14)],
    products: [.library(name: "StreamApp", targets: ["StreamApp"])],
    targets: [.target(name: "StreamApp")]
)
