package com.jupond.streamapp;

import android.app.Activity;
import android.os.Bundle;
import android.webkit.WebView;
import android.webkit.WebViewClient;

public class MainActivity extends Activity {
    /** 에뮬레이터에서 본 개발 컴퓨터의 주소. */
    private static final String CATALOGUE = "http://10.0.2.2:3000";

    @Override
    protected void onCreate(Bundle state) {
        super.onCreate(state);
        WebView view = new WebView(this);
        view.setWebViewClient(new WebViewClient());
        view.loadUrl(CATALOGUE);
        setContentView(view);
    }
}
