package certs

import (
	"context"
	"log/slog"
	"maps"
	"slices"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// libraryLogger brings certmagic's lines into our log. Its own debug lines, which hold whole requests, are left out.
func libraryLogger() *zap.Logger { return zap.New(logCore{LevelEnabler: zapcore.InfoLevel}) }

type logCore struct {
	zapcore.LevelEnabler
	fields []zapcore.Field
}

func (c logCore) With(fields []zapcore.Field) zapcore.Core {
	c.fields = slices.Concat(c.fields, fields)
	return c
}

func (c logCore) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if !c.Enabled(entry.Level) {
		return checked
	}
	return checked.AddCore(entry, c)
}

func (c logCore) Write(entry zapcore.Entry, fields []zapcore.Field) error {
	level := slog.LevelError
	switch entry.Level {
	case zapcore.InfoLevel:
		level = slog.LevelDebug // a dozen lines for each order
	case zapcore.WarnLevel:
		level = slog.LevelWarn
	}
	values := zapcore.NewMapObjectEncoder()
	for _, field := range slices.Concat(c.fields, fields) {
		field.AddTo(values)
	}
	delete(values.Fields, "uri") // a visitor's, with its query
	var attributes []slog.Attr
	for _, key := range slices.Sorted(maps.Keys(values.Fields)) {
		attributes = append(attributes, slog.Any(key, values.Fields[key]))
	}
	slog.LogAttrs(context.Background(), level, "certificates: "+entry.Message, attributes...)
	return nil
}

func (logCore) Sync() error { return nil }
