/** The standard order: a Netflix-like streaming app for iOS and Android. */
export const FIELD_ORDER = {
  node_type: 'root',
  agent_id: 'ceo',
  content:
    '넷플릭스같은 동영상 스트리밍 앱 만들어줘. iOS 최소 버전 14, Android 최소 API 23. 프로젝트명: StreamApp, 패키지: com.jupond.streamapp',
  msg_type: 'user_message',
} as const
