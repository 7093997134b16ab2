package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/redis/go-redis/v9"

	"webmcpd/proxy/api/health"
)

const (
	// prefix holds the format's version, so that releases that differ in it can share a server.
	prefix         = "webmcpd:1:"
	indexKey       = prefix + "index"
	bytesKey       = prefix + "bytes"
	changesChannel = prefix + "changes"
	// timeout keeps a silent server from holding up a call for long.
	timeout = 2 * time.Second
)

// swapScript returns 1 if it swapped, 0 if the value had changed, and -1 if there is no room.
// Redis does not say when a value expires, so the sum of bytes drifts upwards. It is counted anew
// each minute, and before a refusal, but at most once a second.
var swapScript = redis.NewScript(`
local key, index, sum = unpack(KEYS)
local old, value, life, maxValues, maxBytes, channel = unpack(ARGV)
if (redis.call('GET', key) or '') ~= old then return 0 end
local now = redis.call('TIME')[1] * 1000
if old == '' then
	redis.call('ZREMRANGEBYSCORE', index, 0, now)
	if redis.call('ZCARD', index) >= tonumber(maxValues) then return -1 end
end

local growth = #value - #old
local function fits(bytes) return growth <= 0 or bytes + growth <= tonumber(maxBytes) end
local sumLife = 60000
local bytes = tonumber(redis.call('GET', sum))
if not bytes or (not fits(bytes) and redis.call('PTTL', sum) < sumLife - 1000) then
	bytes = 0
	for _, other in ipairs(redis.call('ZRANGE', index, 0, -1)) do
		bytes = bytes + redis.call('STRLEN', other)
	end
	redis.call('SET', sum, bytes, 'PX', sumLife)
end
if not fits(bytes) then return -1 end

redis.call('INCRBY', sum, growth)
redis.call('SET', key, value, 'PX', life)
redis.call('ZADD', index, now + life, key)
redis.call('PUBLISH', channel, key)
return 1`)

type shared struct {
	watchers
	client  *redis.Client
	changes *redis.PubSub
}

// Client returns a client, which repeats no command, for the Redis or Valkey server at a redis://, rediss:// or unix:// address.
func Client(address string) (*redis.Client, error) {
	options, err := redis.ParseURL(strings.TrimSpace(address))
	if malformed, ok := errors.AsType[*url.Error](err); ok {
		err = malformed.Err // the whole would repeat the password
	}
	if err != nil {
		return nil, fmt.Errorf("give an address such as redis://localhost:6379 (%w)", err)
	}
	useOurLog()
	// A swap whose reply was lost must not be sent again.
	options.MaxRetries, options.DialerRetries = -1, 1
	options.ContextTimeoutEnabled = true
	return redis.NewClient(options), nil
}

// Redis returns a store that replicas share through the server at a Client's address. The server need not be up yet.
func Redis(address string) (Store, error) {
	client, err := Client(address)
	if err != nil {
		return nil, err
	}
	s := &shared{client: client}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	if err := s.client.Ping(ctx).Err(); err != nil {
		slog.Warn("Redis cannot be reached, so MCP clients cannot use tabs until it can", "error", err)
	}
	s.changes = s.client.Subscribe(ctx, changesChannel)
	go s.listen()
	go s.watchHealth()
	return s, nil
}

// watchHealth pings until the store is closed, so that an outage shows before a client meets it.
func (s *shared) watchHealth() {
	const every = 2 * time.Second
	defer health.Clear(health.Redis, "")
	for {
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		err := s.client.Ping(ctx).Err()
		cancel()
		if errors.Is(err, redis.ErrClosed) {
			return
		}
		health.Note(health.Redis, "", err)
		time.Sleep(every)
	}
}

func (s *shared) listen() {
	for event := range s.changes.ChannelWithSubscriptions() {
		if message, ok := event.(*redis.Message); ok {
			s.wake(strings.TrimPrefix(message.Payload, prefix))
		} else {
			s.wakeAll() // subscribed anew, so changes may have been missed
		}
	}
}

func (s *shared) Load(ctx context.Context, key string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	value, err := s.client.Get(ctx, prefix+key).Result()
	// Over TLS the library cannot see that the server has closed an idle connection, and finds out by using each.
	for left := s.client.PoolStats().TotalConns + 1; left > 0 && isBroken(err); left-- {
		value, err = s.client.Get(ctx, prefix+key).Result()
	}
	if errors.Is(err, redis.Nil) {
		return "", nil
	}
	return value, err
}

func isBroken(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

func (s *shared) Swap(ctx context.Context, key, old, value string, life time.Duration) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	outcome, err := swapScript.Run(ctx, s.client, []string{prefix + key, indexKey, bytesKey},
		old, value, max(life.Milliseconds(), 1), maxValues, maxBytes, changesChannel).Int()
	if outcome < 0 {
		return false, refuse()
	}
	return outcome == 1, err
}

func (s *shared) Close() error { return errors.Join(s.changes.Close(), s.client.Close()) }

// useOurLog keeps the library from writing a line to stderr for every failed dial.
var useOurLog = sync.OnceFunc(func() { redis.SetLogger(debugLog{}) })

type debugLog struct{}

func (debugLog) Printf(ctx context.Context, format string, args ...any) {
	slog.DebugContext(ctx, fmt.Sprintf(format, args...))
}
