package result

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webmcpd/safety/secrets"
)

func outlet(budget int) Writer { return Writer{Redactor: secrets.NewRedactor(nil), Budget: budget} }

func TestPagesOfTextFitAndJoinExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := outlet(rapid.IntRange(200, 1500).Draw(t, "budget"))
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"word ", "\n", `"`, "😀", "\x01", "é", strings.Repeat("x", 300)}), 0, 200).Draw(t, "parts"), "")
		read, cursor := "", ""
		for more := true; more; more = cursor != "" {
			page, err := o.Text(Result(OK), "text", text, cursor)
			if err != nil || Size(page) > o.Budget {
				t.Fatalf("a page of %d units, %v", Size(page), err)
			}
			read += page.Get("text").(string)
			next, _ := page.Get("next").(Cursor)
			cursor = string(next)
		}
		if read != o.Redactor.Text(text) {
			t.Fatalf("read %q", read)
		}
	})
}

func TestPagesOfItemsFitAndReachEveryItem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o, items := outlet(400), []Item(nil)
		for i, length := range rapid.SliceOfN(rapid.IntRange(0, 600), 0, 40).Draw(t, "lengths") {
			items = append(items, Item{List: "all", ID: fmt.Sprint(i), Value: func() any { return strings.Repeat("a ", length/2) }})
		}
		count, cursor := 0, ""
		for more := true; more; more = cursor != "" {
			page, err := o.Items(Result(OK), items, cursor, 7)
			if page = o.Send(page); err != nil || Size(page) > o.Budget {
				t.Fatalf("a page of %d units, %v", Size(page), err)
			}
			list, _ := page.Get("all").([]any)
			count += len(list)
			next, _ := page.Get("next").(Cursor)
			cursor = string(next)
		}
		if count != len(items) {
			t.Fatalf("%d of %d items", count, len(items))
		}
	})
}

func TestASecretIsMaskedWhereverTheCutFalls(t *testing.T) {
	for padding := 100; padding < 220; padding++ {
		text := strings.Repeat("é", padding) + " 4111111111111111 " + strings.Repeat("z", 300)
		page, _ := outlet(200).Text(Result(OK), "text", text, "")
		if said := string(JSON(page)) + string(JSON(outlet(200).Send(Result(OK).With("text", text)))) + outlet(200).Label(text, 160); strings.Contains(said, "411") {
			t.Fatalf("after %d characters: %s", padding, said)
		}
	}
}

func FuzzCursor(f *testing.F) {
	text := strings.Repeat("naïve ", 200)
	first, _ := outlet(200).Text(Result(OK), "text", text, "")
	for _, cursor := range []string{string(first.Get("next").(Cursor)), "zzzzzzzzzzzzzz.1", "-1.0", ".", "3.abc"} {
		f.Add(cursor)
	}
	f.Fuzz(func(t *testing.T, cursor string) {
		page, err := outlet(200).Text(Result(OK), "text", text, cursor)
		if failure, ok := errors.AsType[*Failure](err); err != nil && (!ok || failure.Status != Stale) || Size(page) > 200 {
			t.Fatalf("%s, %v", JSON(page), err)
		}
		if _, err := outlet(200).Text(Result(OK), "text", text+"!", cursor); Cursor(cursor) == first.Get("next") && err == nil {
			t.Fatal("a cursor outlived its text")
		}
	})
}
