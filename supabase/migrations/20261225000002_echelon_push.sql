-- Web Push: the browsers that the chairman wants told, and what they have yet to be told.

create table public.push_subscriptions (
  endpoint text primary key check (endpoint ~ '^(https://|http://127\.0\.0\.1:\d+/)' and char_length(endpoint) <= 2000),
  p256dh text not null check (p256dh ~ '^[A-Za-z0-9_-]{87}=?$'),
  auth text not null check (auth ~ '^[A-Za-z0-9_-]{22}(==)?$'),
  language text not null default 'en' check (language in ('en', 'ko'))
);

-- The two halves of the VAPID key. A browser needs the public one in order to subscribe.
create table public.push_key (
  id boolean primary key default true check (id),
  public_key text not null
);
create table engine.push_secret (
  id boolean primary key default true check (id),
  private_key text not null
);

create table engine.pushes (
  message_id bigint not null references public.messages (id) on delete cascade,
  endpoint text not null references public.push_subscriptions (endpoint) on delete cascade,
  attempts integer not null default 0,
  due_at timestamptz not null default now(),
  primary key (message_id, endpoint)
);

-- In the message's own transaction, so that a crash loses no notification.
create function engine.queue_pushes() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  -- The lock keeps a browser that unsubscribes just now from failing the message.
  insert into engine.pushes (message_id, endpoint)
    select new.id, endpoint from public.push_subscriptions for key share;
  return null;
end $$;

create trigger queue_pushes after insert on public.messages for each row
  when (new.msg_type in ('approval_request', 'alert', 'report')
    or new.msg_type = 'agent_message' and (new.payload -> 'question' = 'true' or new.payload ->> 'session' like '@%'))
  execute function engine.queue_pushes();

alter table public.push_subscriptions enable row level security;
alter table public.push_key enable row level security;
alter table engine.push_secret enable row level security;
alter table engine.pushes enable row level security;

revoke all on public.push_subscriptions, public.push_key, engine.push_secret, engine.pushes
  from public, anon, authenticated, service_role;
revoke all on function engine.queue_pushes() from public;
grant select, insert, update, delete on public.push_subscriptions to authenticated;
grant select on public.push_key to authenticated;

create policy chairman_owns on public.push_subscriptions to authenticated
  using ((select engine.is_chairman())) with check ((select engine.is_chairman()));
create policy chairman_reads on public.push_key for select to authenticated using ((select engine.is_chairman()));
