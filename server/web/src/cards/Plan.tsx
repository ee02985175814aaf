import type { VNode } from 'preact'
import type { PlanCard } from '../../../src/domain/company/messages.ts'
import { cautionLines } from '../../../src/domain/text/caution.ts'
import { PLAN_WORDS } from '../../../src/domain/text/plan.ts'
import { dictionary, formatTokens, language } from '../i18n.ts'
import { Command } from '../ui/Command.tsx'
import { Facts } from '../ui/Facts.tsx'
import { words } from '../words.ts'
import { Amended } from './Amended.tsx'
import { Bugfix } from './Bugfix.tsx'
import { Declarations, Requirements } from './Proof.tsx'
import { TaskGraph } from './TaskGraph.tsx'

const t = dictionary(PLAN_WORDS)

/** All that an approval allows is on the card, and none of it is folded away. */
export function Plan({ card }: { card: PlanCard }): VNode {
  const { settings } = card
  const exact = (text: string | null): VNode | null => (text ? <Command text={text} /> : null)
  return (
    <>
      <Facts
        layout="figures"
        rows={[
          [card.new_project ? t().newProject : t().project, card.project],
          [`SIL ${card.sil}`, t().sil[card.sil]],
          [`${words().budget} (${words().tokens})`, formatTokens(card.budget_tokens)],
        ]}
      />
      {card.no_sandbox && (
        <p class="callout" data-tone="danger">
          <b>{t().noSandbox}</b> {card.no_sandbox}
        </p>
      )}
      {card.cautions?.length > 0 && (
        <div class="callout" data-tone="warn">
          {cautionLines(language.value, card.cautions).map((line) => (
            <p key={line}>{line}</p>
          ))}
        </div>
      )}
      {card.amendment && <Amended amendment={card.amendment} />}
      <Bugfix fix={card.bugfix} />
      <section>
        <h3 class="label">
          {words().tasks} · {card.tasks.length}
        </h3>
        <TaskGraph tasks={card.tasks} />
      </section>
      <Declarations card={card} />
      <Requirements card={card} />
      <section>
        <h3 class="label">
          {t().checks} · {card.checks.filter((command) => command !== card.settings.setup).length}
        </h3>
        <ul class="commands">
          {card.checks.map((command) => (
            <li key={command}>
              <Command text={command} />
              {card.cannot_run
                .filter((missing) => missing.command === command)
                .map(({ tool }) => (
                  <span key={tool} class="chip" data-tone="warn">
                    {t().lacks(tool)}
                  </span>
                ))}
            </li>
          ))}
        </ul>
      </section>
      {card.cannot_run.length > 0 && (
        <p class="callout" data-tone="warn">
          {t().unverified}
        </p>
      )}
      <Facts
        layout="pairs"
        rows={[
          [t().setup, exact(settings.setup)],
          [t().replaces, exact(card.replaces_setup)],
          [t().run, exact(settings.run)],
          [t().copy, exact(settings.copy.join(', '))],
          [t().read, exact(settings.read.join(', '))],
          [t().hosts, exact(settings.hosts.join(', '))],
          [t().ports, exact(settings.ports.join(', '))],
        ]}
      />
      {card.actions.length > 0 && (
        <section>
          <h3 class="label">{t().actions}</h3>
          <ul class="commands">
            {card.actions.map(({ command, reason }) => (
              <li key={command}>
                <Command text={command} />
                <small class="muted">{reason}</small>
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  )
}
