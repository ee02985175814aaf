-- The facts from which a run's state and figures are shown.
alter table public.runs
  add column steps jsonb not null default '[]',
  add column waits jsonb not null default '{}',
  add column withdrawn jsonb not null default '{}',
  add column actions jsonb not null default '[]',
  add column change_id bigint,
  add column unpriced integer not null default 0,
  add column estimated integer not null default 0;
alter table public.tasks add column earlier_tokens bigint not null default 0;
alter table public.calls add column estimated boolean not null default false;

update public.runs set actions = jsonb_path_query_array(payload, '$.actions[*].outcome')
from public.messages where run_id = runs.id and msg_type = 'report' and key like 'echelon:%';

update public.runs set unpriced = counted.calls
from (select run_id, count(*) as calls from public.calls
  where cost_usd is null and tokens > 0 and ended_at is not null group by run_id) as counted
where run_id = runs.id;

-- The calls that an estimate is worked out from.
create index calls_priced on public.calls (adapter, coalesce(model, ''), started_at)
  where cost_usd > 0 and not estimated;
