package egress

import (
	"net/url"
	"strings"
	"testing"

	"jev/internal/fault"
)

func newRules(t testing.TB, allow, deny string) Rules {
	t.Helper()
	rules, err := NewRules(strings.Fields(allow), strings.Fields(deny))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestCheckURL(t *testing.T) {
	for _, c := range []struct{ allow, deny, passed, refused string }{
		{
			passed: `about:blank about:srcdoc http://localhost:3000 HTTP://Example.COM./a%zz https://[::1]/ http://192.168.1.1
				https://bücher.example http://my_host/ https://r3---sn.example blob:https://a.example/1 http://a.example?x@y`,
			refused: `file:///etc/hosts javascript:1 data:text/html,x chrome://settings view-source:http://a.example about:config blob:null/1 ftp://a.example
				http:a.example http:///a.example http://a.example\@b.example http://a.example\.b.example http://a.example@b.example http://%61.example http://a..example http://a.example:99999
				http://2130706433 http://0x7f.1 http://127.1 http://0177.0.0.1 http://127.0.0.1. http://１２７.0.0.1 http://[::ffff:127.0.0.1] http://[::1%25lo]
				http://169.254.169.254 http://0.0.0.0 http://[::] http://[fe80::1] http://[fd00:ec2::254] http://Metadata.Google.Internal.`,
		},
		{
			allow: "*.shop.example,https://Bücher.example/;127.0.0.1:8080 ::1", deny: "ads.shop.example",
			passed:  "https://shop.example https://a.b.shop.example:8443 https://xn--bcher-kva.example http://127.0.0.1:8080 http://[::1]:1 about:blank",
			refused: "https://myshop.example https://shop.example.evil.example https://x.ADS.shop.example. http://127.0.0.1:8081 http://127.0.0.1 blob:https://evil.example/1",
		},
		{allow: "* 169.254.169.254", deny: "a.example:443", passed: "http://a.example", refused: "https://a.example https://a.example:0443 http://169.254.169.254"},
	} {
		rules := newRules(t, c.allow, c.deny)
		for address := range strings.FieldsSeq(c.passed) {
			if err := rules.CheckURL(address); err != nil {
				t.Errorf("%s: %v", address, err)
			}
		}
		for address := range strings.FieldsSeq(c.refused) {
			if err := rules.CheckURL(address); !fault.Is(err, fault.BlockedByPolicy) {
				t.Errorf("%s: %v", address, err)
			}
		}
	}
}

func TestBadRulesAreRefused(t *testing.T) {
	for _, entry := range []string{"", ",", "a.example/path", "a.*.example", "a.example:http", "127.1", "10.0.0.0/8"} {
		if _, err := NewRules([]string{entry}, nil); !fault.Is(err, fault.BadInput) {
			t.Errorf("%q: %v", entry, err)
		}
	}
}

// The rule is called as a function: none of these addresses is dialled.
func TestResolvedAddresses(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: `169.254.169.254 169.254.0.1 0.0.0.0 0.1.2.3 [::] [fe80::1%eth0] [::ffff:169.254.169.254] [64:ff9b::a9fe:a9fe]
			[fd00:ec2::254] 100.100.100.200 168.63.129.16 224.0.0.1`,
		false: "127.0.0.1 127.0.0.2 [::1] 10.0.0.1 192.168.0.1 100.64.0.1 [fd12::1] 203.0.113.7 [2001:db8::1] [64:ff9b::cb00:7107]",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if err := checkDialled("tcp", address+":80", nil); (err != nil) != want {
				t.Errorf("%s: %v", address, err)
			}
		}
	}
}

func FuzzOnlyAllowedHostsPass(f *testing.F) {
	for _, seed := range []string{"a.shop.example/x", "shop.example@evil.example", `evil.example\.shop.example`, "ADS.shop。example", "[::1]:80"} {
		f.Add(seed)
	}
	rules := newRules(f, "shop.example", "ads.shop.example")
	f.Fuzz(func(t *testing.T, rest string) {
		if rules.CheckURL("http://"+rest) != nil {
			return
		}
		// A browser ends the host at any of these.
		authority := rest[:strings.IndexAny(rest+"/", `/\?#`)]
		u, err := url.Parse("http://" + authority)
		if err != nil {
			t.Fatal(err)
		}
		host, _ := browserNames.ToASCII(u.Hostname())
		host = "." + strings.TrimSuffix(host, ".")
		if !strings.HasSuffix(host, ".shop.example") || strings.HasSuffix(host, ".ads.shop.example") {
			t.Errorf("%q passed as %q", rest, host)
		}
	})
}
