import SwiftUI
import WebKit

/// 웹 카탈로그를 띄운다. 번들 id가 com.jupond.streamapp인 앱의 첫 화면으로 쓴다.
public struct CatalogueView: UIViewRepresentable {
    private let address: URL

    public init(address: URL) {
        self.address = address
    }

    public func makeUIView(context: Context) -> WKWebView {
        let view = WKWebView()
        view.allowsBackForwardNavigationGestures = true
        view.load(URLRequest(url: address))
        return view
    }

    public func updateUIView(_ view: WKWebView, context: Context) {}
}
