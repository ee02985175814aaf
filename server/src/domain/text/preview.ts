// What the chairman is told about a preview, on the page and in a terminal.
import type { PreviewLink, PreviewRow, StopReason } from '../projects/preview.ts'
import type { Language, Said } from '../runs/run.ts'

const REASONS: Record<StopReason, Said> = {
  asked: { en: 'You stopped it.', ko: '직접 중지하셨습니다.' },
  idle: { en: 'It stopped, because nobody was using it.', ko: '사용하지 않아 중지되었습니다.' },
  time: { en: 'It stopped at its time limit.', ko: '제한 시간이 지나 중지되었습니다.' },
  scram: {
    en: 'Nothing runs during SCRAM. Lift it, then try again.',
    ko: 'SCRAM 중에는 실행되지 않습니다. 해제한 뒤 다시 시도하세요.',
  },
  discarded: { en: 'The change was discarded or undone.', ko: '변경이 폐기되었거나 되돌려졌습니다.' },
  revised: {
    en: 'It stopped, because the change has a new revision.',
    ko: '변경에 새 리비전이 생겨 중지되었습니다.',
  },
  replaced: {
    en: 'It stopped, because you started another change.',
    ko: '다른 변경을 시작하셔서 중지되었습니다.',
  },
  signed_out: {
    en: 'It stopped, because a device was signed out.',
    ko: '기기가 로그아웃되어 중지되었습니다.',
  },
  server_stopped: { en: 'It stopped with the server.', ko: '서버와 함께 중지되었습니다.' },
  host_away: {
    en: 'Echelon is not running on the host that has this project. Start it there.',
    ko: '이 프로젝트가 있는 호스트에서 Echelon이 실행 중이 아닙니다. 그곳에서 시작하세요.',
  },
  no_command: {
    en: 'The project has no run command. Set one in its settings, or with: echelon project set NAME --run COMMAND',
    ko: '프로젝트에 실행 명령이 없습니다. 설정에서 지정하거나 다음을 실행하세요: echelon project set NAME --run COMMAND',
  },
  outward: {
    en: "The run command is an outward action, so it was not started. Change it in the project's settings.",
    ko: '실행 명령이 외부 작업이어서 시작하지 않았습니다. 프로젝트 설정에서 바꾸세요.',
  },
  setup_failed: {
    en: 'Its setup or build failed. The logs say why.',
    ko: '준비나 빌드가 실패했습니다. 로그에서 원인을 보세요.',
  },
  exited: {
    en: 'The command has ended. The logs have its output.',
    ko: '명령이 종료되었습니다. 출력은 로그에 있습니다.',
  },
  no_port: {
    en: 'The command served no web page, so it was stopped. The logs have its output.',
    ko: '명령이 웹 페이지를 제공하지 않아 중지했습니다. 출력은 로그에 있습니다.',
  },
  exposed: {
    en: 'It listened where others on your network could reach it, so it was stopped. Have the run command listen on 127.0.0.1.',
    ko: '같은 네트워크의 다른 사람이 접근할 수 있는 주소에서 수신해 중지했습니다. 실행 명령이 127.0.0.1에서 수신하도록 바꾸세요.',
  },
  port_taken: {
    en: 'Its port cannot be used. Stop what listens there, or set ECHELON_PREVIEW_PORT to another.',
    ko: '포트를 사용할 수 없습니다. 그 포트를 쓰는 프로그램을 끄거나 ECHELON_PREVIEW_PORT를 바꾸세요.',
  },
  error: { en: 'It could not be run.', ko: '실행하지 못했습니다.' },
}

export function stopText(language: Language, { reason, detail }: PreviewRow): string {
  return [REASONS[reason ?? 'error'][language], detail].filter(Boolean).join(' ')
}

/** What to set up on the host, so that a phone away from it can open previews. */
export function phoneAdvice(language: Language, links: PreviewLink[]): string {
  const port = /:(\d+)\//.exec(links.find(({ way }) => way === 'local')?.url ?? '')?.[1]
  const serve = `tailscale serve --bg --https=8443 ${port}`
  return {
    en: `To open it on a phone from anywhere, run "${serve}" on the computer, put the address that it prints in ECHELON_PREVIEW_URL, and start Echelon again. On your own network, "--lan" is enough.`,
    ko: `어디서나 휴대폰으로 열려면 컴퓨터에서 "${serve}"를 실행하고, 출력된 주소를 ECHELON_PREVIEW_URL에 넣은 뒤 Echelon을 다시 시작하세요. 같은 네트워크에서는 "--lan"이면 됩니다.`,
  }[language]
}
