-- What the chairman and scripts see. Every table has RLS and explicit grants, because hosted Supabase
-- may hand new tables in `public` to every API role, or to none.

create table public.projects (
  id bigint generated always as identity primary key,
  created_at timestamptz not null default clock_timestamp(),
  name text not null check (char_length(name) between 1 and 100),
  path text not null,
  branch text not null,
  managed boolean not null default false,
  made_for_run bigint unique,
  settings jsonb,
  approved_checks jsonb not null default '[]',
  standing_tokens bigint check (standing_tokens > 0)
);
create unique index projects_name on public.projects (lower(name));
create unique index projects_path on public.projects (path);

create table public.messages (
  id bigint generated always as identity primary key,
  created_at timestamptz not null default clock_timestamp(),
  -- A sender that sets a key can repeat an insert without doubling it.
  key text unique check (char_length(key) <= 200),
  parent_id bigint references public.messages (id),
  run_id bigint,
  node_type text not null default 'root' check (node_type in ('root', 'reply')),
  agent_id text not null default 'ceo' check (char_length(agent_id) <= 200),
  msg_type text not null default 'user_message',
  content text not null default '',
  payload jsonb not null default '{}'
);
create index messages_run on public.messages (run_id, id);
create index messages_conversation on public.messages (id)
  where msg_type in ('user_message', 'report') or msg_type = 'agent_message' and agent_id = 'ceo';
create index messages_parent on public.messages (parent_id);
create unique index messages_one_decision_per_request on public.messages (parent_id) where msg_type = 'decision';

create table public.runs (
  id bigint generated always as identity primary key,
  created_at timestamptz not null default clock_timestamp(),
  updated_at timestamptz not null default clock_timestamp(),
  message_id bigint not null unique references public.messages (id),
  project_id bigint references public.projects (id) on delete set null,
  title text not null default '',
  route text,
  status text not null default 'queued'
    check (status in ('queued', 'active', 'waiting', 'paused', 'done', 'unverified', 'failed', 'cancelled')),
  phase text not null default 'intake'
    check (phase in ('intake', 'ceo', 'clevel', 'leader', 'worker', 'review', 'report')),
  reason text,
  requests jsonb not null default '[]',
  sil integer not null default 1 check (sil between 1 and 4),
  progress integer not null default 0 check (progress between 0 and 100),
  budget_tokens bigint not null default 0,
  tokens bigint not null default 0,
  cost_usd double precision,
  workspace text,
  commit text
);
create index runs_project on public.runs (project_id, id);
create index runs_work on public.runs (id) where route is distinct from 'answer';
create index runs_live on public.runs (id) where status in ('queued', 'active', 'waiting', 'paused');

alter table public.messages add foreign key (run_id) references public.runs (id);

create table public.tasks (
  run_id bigint not null references public.runs (id),
  id text not null,
  position integer not null,
  title text not null,
  owner text not null,
  size text not null,
  needs jsonb not null,
  stage text not null,
  andon boolean not null,
  budget_tokens bigint not null,
  tokens bigint not null,
  auto_fixes integer not null,
  primary key (run_id, id)
);

-- The ledger: one row for each model call.
create table public.calls (
  id text primary key,
  run_id bigint references public.runs (id),
  task_id text,
  agent_id text not null,
  kind text not null,
  writable boolean not null,
  adapter text not null,
  model text,
  host text not null,
  started_at timestamptz not null default clock_timestamp(),
  ended_at timestamptz,
  outcome text,
  input_tokens bigint not null default 0,
  output_tokens bigint not null default 0,
  cache_read_tokens bigint not null default 0,
  cache_write_tokens bigint not null default 0,
  tokens bigint not null default 0,
  cost_usd double precision
);
create index calls_run on public.calls (run_id);
create index calls_started on public.calls (started_at);

create table public.company (
  id boolean primary key default true check (id),
  adapter text,
  advice text,
  slots integer not null default 3,
  -- Why SCRAM stopped everything. Null while the company runs.
  halted text,
  -- Why model calls wait, and until when.
  hold jsonb
);
insert into public.company default values;

-- What only the server sees. No API role may use this schema.

create schema engine;
revoke all on schema engine from public;

create table engine.chairman (
  id boolean primary key default true check (id),
  user_id uuid not null references auth.users (id) on delete cascade
);

-- Messages from the chairman that the server has not acted on yet.
create table engine.inbox (
  message_id bigint primary key references public.messages (id) on delete cascade
);

create table engine.run_states (
  run_id bigint primary key references public.runs (id),
  -- New at each write, so a server that has seen it need not read the state again.
  revision uuid not null default gen_random_uuid(),
  state jsonb not null
);

-- While a run has tasks under way, each of them and each large field is kept apart from the rest of its state.
create table engine.run_parts (
  run_id bigint not null references engine.run_states (run_id) on delete cascade,
  name text not null,
  value jsonb not null,
  primary key (run_id, name)
);

-- Every event that a run has taken. The key makes a repeated event a no-op.
create table engine.journal (
  id bigint generated always as identity primary key,
  run_id bigint not null references public.runs (id),
  key text not null,
  event jsonb not null,
  unique (run_id, key)
);

create table engine.conversations (
  key text primary key,
  id text,
  tokens bigint not null default 0,
  -- The call that is adding to it. Any other call meanwhile works on a fork.
  call_id text unique
);

-- Providers that are at a limit or refuse calls.
create table engine.gates (
  provider text primary key,
  hold jsonb not null,
  strikes integer not null
);

create function engine.is_chairman() returns boolean
language sql stable security definer set search_path = '' as $$
  select exists (select from engine.chairman where user_id = auth.uid())
$$;

-- Fills in what a sender may leave out, and refuses what the server could never act on.
create function engine.admit_message() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  parent public.messages;
begin
  new.node_type := case when new.parent_id is null then 'root' else 'reply' end;
  new.agent_id := coalesce(new.agent_id, 'ceo');
  new.content := coalesce(new.content, '');
  new.payload := coalesce(nullif(new.payload, 'null'), '{}');

  if new.msg_type in ('agent_message', 'opord', 'handoff', 'debate', 'approval_request', 'sitrep', 'report', 'alert') then
    return new;
  elsif new.msg_type is null or new.msg_type not in ('user_message', 'mail', 'decision', 'control') then
    raise exception 'Unknown msg_type "%". Send user_message, mail, decision or control.', left(new.msg_type, 100);
  end if;

  if new.key like 'echelon:%' then
    raise exception 'Keys that start with "echelon:" are the server''s own. Choose another key.';
  end if;
  if octet_length(new.content) > 200000 or octet_length(new.payload::text) > 200000 then
    raise exception 'The message is too large: content and payload may each hold 200000 bytes. Put long material in a file of the project and name the file.';
  end if;
  if jsonb_typeof(new.payload) <> 'object' then
    raise exception 'payload must be a JSON object, not a JSON %.', jsonb_typeof(new.payload);
  end if;
  if new.parent_id is not null then
    select * into parent from public.messages where id = new.parent_id;
    if not found then
      raise exception 'parent_id % names no message. Use the id of the message you are answering.', new.parent_id;
    end if;
  end if;

  if new.msg_type in ('user_message', 'mail') then
    if new.content !~ '[^\s\u00a0\u200b\u3000\ufeff]' then
      raise exception 'The % is empty. Write what you want in content.', case new.msg_type when 'mail' then 'mail' else 'order' end;
    end if;
    return new;
  end if;

  new.content := lower(btrim(new.content, E' \t\r\n'));
  if new.msg_type = 'decision' then
    if new.content not in ('approve', 'reject', 'revise') then
      raise exception 'A decision''s content is approve, reject or revise, not "%". Put any remark in payload.note.', left(new.content, 100);
    end if;
    if parent.msg_type is distinct from 'approval_request' then
      raise exception 'A decision''s parent_id must be the id of an approval_request.';
    end if;
    if exists (select from public.messages where parent_id = new.parent_id and msg_type = 'decision') then
      raise exception 'Request % is already decided, and the first decision counts. Reply to the run to change course.', new.parent_id;
    end if;
    -- Checked here so that a malformed decision does not use up the request.
    if jsonb_typeof(new.payload -> 'note') not in ('string', 'null') then
      raise exception 'payload.note must be text.';
    end if;
    if jsonb_typeof(new.payload -> 'budget_tokens') <> 'null' and (new.payload -> 'budget_tokens')::text !~ '^[1-9][0-9]{0,14}$' then
      raise exception 'payload.budget_tokens must be a whole number above 0.';
    end if;
    new.run_id := parent.run_id;
  elsif new.content not in ('scram', 'lift', 'pause', 'resume', 'cancel', 'remember', 'forget') then
    raise exception 'A control''s content is scram, lift, pause, resume, cancel, remember or forget, not "%".', left(new.content, 100);
  elsif new.content in ('pause', 'resume', 'cancel') and not exists (select from public.runs where id = new.run_id) then
    raise exception '"%" needs the run_id of an existing run.', new.content;
  end if;
  return new;
end
$$;

create function engine.queue_message() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  insert into engine.inbox (message_id) values (new.id);
  return null;
end
$$;

create trigger admit before insert on public.messages
  for each row execute function engine.admit_message();
create trigger queue after insert on public.messages
  for each row when (new.msg_type in ('user_message', 'mail', 'decision', 'control'))
  execute function engine.queue_message();

-- Who may do what.

alter table public.projects enable row level security;
alter table public.messages enable row level security;
alter table public.runs enable row level security;
alter table public.tasks enable row level security;
alter table public.calls enable row level security;
alter table public.company enable row level security;
alter table engine.chairman enable row level security;
alter table engine.inbox enable row level security;
alter table engine.run_states enable row level security;
alter table engine.run_parts enable row level security;
alter table engine.journal enable row level security;
alter table engine.conversations enable row level security;
alter table engine.gates enable row level security;

revoke all on public.projects, public.messages, public.runs, public.tasks, public.calls, public.company
  from public, anon, authenticated, service_role;
revoke all on all functions in schema engine from public;
grant execute on function engine.is_chairman() to authenticated;

grant select on public.projects, public.messages, public.runs, public.tasks, public.calls, public.company
  to authenticated, service_role;
grant insert (key, parent_id, run_id, node_type, agent_id, msg_type, content, payload) on public.messages
  to authenticated;
grant insert on public.messages to service_role;
grant insert, update, delete on public.projects to service_role;

create policy chairman_reads on public.projects for select to authenticated using ((select engine.is_chairman()));
create policy chairman_reads on public.messages for select to authenticated using ((select engine.is_chairman()));
create policy chairman_reads on public.runs for select to authenticated using ((select engine.is_chairman()));
create policy chairman_reads on public.tasks for select to authenticated using ((select engine.is_chairman()));
create policy chairman_reads on public.calls for select to authenticated using ((select engine.is_chairman()));
create policy chairman_reads on public.company for select to authenticated using ((select engine.is_chairman()));
create policy chairman_writes on public.messages for insert to authenticated
  with check ((select engine.is_chairman()) and msg_type in ('user_message', 'mail', 'decision', 'control'));

alter publication supabase_realtime add table public.messages, public.runs, public.tasks, public.company;
