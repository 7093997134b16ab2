package demo

import (
	"fmt"
	"slices"
	"strings"
)

type cents int

func (c cents) String() string { return fmt.Sprintf("$%d.%02d", c/100, c%100) }

type product struct {
	ID, Name, Category string
	Price, Was         cents // Was is 0 unless the price is reduced
	Rating             int   // out of five
	Promotion, Blurb   string
}

// Stars draws the rating.
func (p *product) Stars() string {
	return strings.Repeat("★", p.Rating) + strings.Repeat("☆", 5-p.Rating)
}

var categories = []string{"Audio", "Computing", "Office", "Photo"}

var products = []*product{
	{"mp3-player", "MP3 Player 128 MB", "Audio", 7999, 9999, 5, "Free armband!", "Holds two whole albums and never skips. Runs for twelve hours on one battery."},
	{"mouse", "Optical Wheel Mouse", "Computing", 1499, 1999, 4, "", "No ball to clean, ever again. USB, with a PS/2 adapter in the box."},
	{"camera", "Digital Camera 2.1 MP", "Photo", 14900, 19900, 4, "Free carry case!", "Three times optical zoom and a colour screen. See your pictures straight away."},
	{"desk-lamp", "Green Desk Lamp", "Office", 2450, 0, 5, "", "A glass shade, a brass stand and a pull chain. Bulb included."},
	{"floppy-disks", "Floppy Disks, 10 Pack", "Computing", 499, 0, 3, "Free labels!", "1.44 MB each, formatted and ready for your documents."},
	{"headphones", "Studio Headphones", "Audio", 3495, 4495, 5, "", "Padded, closed and comfortable, with a coiled three-metre lead."},
	{"monitor", "17-inch CRT Monitor", "Computing", 12900, 0, 4, "", "A steady 1024 by 768 at 85 Hz. Weighs 16 kg, so please clear the desk first."},
	{"stapler", "Heavy Duty Stapler", "Office", 895, 0, 5, "", "All metal, in fire-engine red. Goes through forty sheets."},
	{"film", "Colour Film, 36 Shots", "Photo", 375, 0, 4, "", "35 mm, ISO 200. For holidays, birthdays and cloudy afternoons."},
	{"modem", "56K External Modem", "Computing", 2999, 4999, 3, "Clearance!", "V.92, with eight lights and a speaker so that you can hear it connect."},
	{"cassettes", "Blank Cassettes, 5 Pack", "Audio", 650, 0, 4, "", "Ninety minutes each, chrome tape. Pencil for rewinding not included."},
	{"calculator", "Solar Calculator", "Office", 725, 0, 4, "", "Twelve digits and large keys. Works by the light of any desk lamp."},
	{"webcam", "USB Webcam", "Photo", 2495, 2995, 2, "", "320 by 240 moving pictures for your instant messenger."},
	{"keyboard", "Clicky Keyboard", "Computing", 3900, 0, 5, "Staff pick", "104 keys that the whole office will hear. Beige."},
	{"speakers", "Desktop Speakers", "Audio", 1895, 0, 3, "", "A stereo pair that also tells you when your mobile phone is about to ring."},
	{"fax-machine", "Plain Paper Fax", "Office", 8900, 11900, 3, "Free paper!", "Sends a page in six seconds and remembers fifty numbers."},
	{"tripod", "Aluminium Tripod", "Photo", 2100, 0, 4, "", "Extends to 140 cm and folds into its own bag."},
	{"usb-drive", "USB Pen Drive 64 MB", "Computing", 2750, 3500, 5, "New!", "Forty-four floppy disks on your key ring."},
	{"radio", "Clock Radio", "Audio", 1599, 0, 4, "", "AM and FM, large red digits and a generous snooze bar."},
	{"organiser", "Pocket Organiser", "Office", 9900, 0, 4, "New!", "Diary, addresses and notes, with a stylus and a cradle for your desk."},
	{"photo-album", "Slip-in Photo Album", "Photo", 995, 1295, 5, "", "Room for two hundred prints, and a line beside each for the date."},
	{"cd-player", "Portable CD Player", "Audio", 4200, 5500, 3, "", "Forty-five seconds of skip protection. Plays discs that you burn yourself."},
	{"envelopes", "Envelopes, Box of 100", "Office", 425, 0, 3, "", "White and self-sealing, for when e-mail will not do."},
	{"scanner", "Flatbed Scanner", "Photo", 5995, 0, 4, "", "1200 dpi, with a holder for slides and negatives."},
}

func productByID(id string) *product {
	if i := slices.IndexFunc(products, func(p *product) bool { return p.ID == id }); i >= 0 {
		return products[i]
	}
	return nil
}
