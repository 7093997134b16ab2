package certs

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/caddyserver/certmagic"
	"github.com/redis/go-redis/v9"
)

const (
	// filesKey is one hash of all the files, so that listing them scans nobody else's keys. 1 is the format's version.
	filesKey   = "webmcpd:1:certificates"
	lockPrefix = filesKey + ":lock:"
	// lease is how long a lock outlives a replica that died with it.
	lease    = 30 * time.Second
	lockPoll = 250 * time.Millisecond
)

// leaseScript sets what is left of a lock's life, if the lock is still ours. Zero deletes it.
var leaseScript = redis.NewScript(`
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
return redis.call('PEXPIRE', KEYS[1], ARGV[2])`)

type redisStorage struct {
	client *redis.Client
	held   sync.Map // of heldLock, by name
}

type heldLock struct {
	token        string
	stopRenewing context.CancelFunc
}

// Redis returns storage that replicas share.
func Redis(client *redis.Client) certmagic.Storage { return &redisStorage{client: client} }

// String is what certmagic logs of its storage.
func (*redisStorage) String() string { return "Redis" }

func (s *redisStorage) Store(ctx context.Context, key string, value []byte) error {
	return s.client.HSet(ctx, filesKey, key, value).Err()
}

func (s *redisStorage) Load(ctx context.Context, key string) ([]byte, error) {
	value, err := s.client.HGet(ctx, filesKey, key).Bytes()
	if errors.Is(err, redis.Nil) {
		return nil, fs.ErrNotExist
	}
	return value, err
}

// filesAt returns the file that key names, or the files under it.
func (s *redisStorage) filesAt(ctx context.Context, key string) ([]string, error) {
	files, err := s.client.HKeys(ctx, filesKey).Result()
	files = slices.DeleteFunc(files, func(file string) bool { return !strings.HasPrefix(file+"/", key+"/") })
	if err == nil && len(files) == 0 {
		return nil, fs.ErrNotExist
	}
	return files, err
}

func (s *redisStorage) Delete(ctx context.Context, key string) error {
	files, err := s.filesAt(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return s.client.HDel(ctx, filesKey, files...).Err()
}

func (s *redisStorage) Exists(ctx context.Context, key string) bool {
	_, err := s.filesAt(ctx, key)
	return err == nil
}

func (s *redisStorage) Stat(ctx context.Context, key string) (certmagic.KeyInfo, error) {
	files, err := s.filesAt(ctx, key)
	return certmagic.KeyInfo{Key: key, IsTerminal: slices.Contains(files, key)}, err
}

func (s *redisStorage) List(ctx context.Context, folder string, recursive bool) ([]string, error) {
	files, err := s.filesAt(ctx, folder)
	var keys []string
	for _, file := range files {
		key := folder
		for _, part := range strings.Split(strings.TrimPrefix(file, folder), "/")[1:] {
			key = path.Join(key, part)
			keys = append(keys, key)
			if !recursive {
				break
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), err
}

func (s *redisStorage) Lock(ctx context.Context, name string) error {
	token := rand.Text()
	for {
		won, err := s.client.SetNX(ctx, lockPrefix+name, token, lease).Result()
		if err != nil {
			return err
		}
		if won {
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lockPoll):
		}
	}
	renewing, stop := context.WithCancel(context.WithoutCancel(ctx))
	s.held.Store(name, heldLock{token, stop})
	go s.renew(renewing, name, token)
	return nil
}

// renew keeps a lock for as long as an order takes. A renewal that fails is made up for by the next.
func (s *redisStorage) renew(ctx context.Context, name, token string) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(lease / 3):
			leaseScript.Run(ctx, s.client, []string{lockPrefix + name}, token, lease.Milliseconds())
		}
	}
}

func (s *redisStorage) Unlock(ctx context.Context, name string) error {
	value, held := s.held.LoadAndDelete(name)
	if !held {
		return nil
	}
	lock := value.(heldLock)
	lock.stopRenewing()
	return leaseScript.Run(ctx, s.client, []string{lockPrefix + name}, lock.token, 0).Err()
}
